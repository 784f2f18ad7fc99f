#!/bin/sh
# Prints docs/flags.md.
printf '# Commands and flags\n\nThis is what `--help` prints.\n\n```\n'
bittrue --help | sed '/^$/d'
for command in $(bittrue --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p'); do
  printf '```\n\n## %s\n\n```\n' "$command"
  bittrue "$command" --help | sed '/^$/d; /-h,--help/d'
done
printf '```\n'

add_test(NAME Slurm COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/requeue.py
                            $<TARGET_FILE:bittrue>)
set_tests_properties(Slurm PROPERTIES SKIP_RETURN_CODE 77)

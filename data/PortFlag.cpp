#include "data/PortFlag.h"

#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {
namespace {

std::string choices(llvm::ArrayRef<Port> ports) {
  if (ports.empty())
    return "the kernel has none";
  return "the kernel has " + llvm::join(llvm::map_range(ports, portName), ", ");
}

} // namespace

std::string portName(const Port &port) {
  return port.label.empty() ? port.name : port.name + " (" + port.label + ")";
}

llvm::Expected<size_t> findPort(llvm::StringRef name,
                                llvm::ArrayRef<Port> ports,
                                const llvm::Twine &flag, Location where) {
  llvm::SmallVector<size_t> labelled;
  for (auto [index, port] : llvm::enumerate(ports)) {
    if (port.name == name)
      return index;
    if (!name.empty() && port.label == name)
      labelled.push_back(index);
  }
  if (labelled.size() == 1)
    return labelled.front();
  return refuse(std::move(where),
                flag + (labelled.empty() ? ": no" : ": more than one") +
                    " port is named '" + name + "'; " + choices(ports));
}

llvm::Expected<PortFlag> parsePortFlag(llvm::StringRef flag,
                                       llvm::StringRef text,
                                       llvm::ArrayRef<Port> ports) {
  auto [name, value] = text.split('=');
  if (!text.contains('=') || name.contains('/')) {
    if (ports.size() == 1)
      return PortFlag{0, text};
    return refuse({}, flag + " " + text + ": say which port it is for, as in " +
                          flag + " PORT=" + text + "; " + choices(ports));
  }
  llvm::Expected<size_t> port = findPort(name, ports, flag + " " + text);
  if (!port)
    return port.takeError();
  if (value.empty())
    return refuse({}, flag + " " + text + ": nothing follows the '='");
  return PortFlag{*port, value};
}

} // namespace bittrue

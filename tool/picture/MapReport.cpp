#include "tool/picture/MapReport.h"

namespace indexlint {

llvm::Expected<MapRequest> parseMapRequest(llvm::StringRef place,
                                           llvm::ArrayRef<std::string> /*settings*/) {
  MapRequest request;
  const auto [file, line] = place.rsplit(':');
  if (file.empty() || line.getAsInteger(10, request.line) || request.line == 0)
    return llvm::createStringError("--map takes FILE:LINE, not '" + place + "'");
  request.file = file;
  return request;
}

llvm::Error writeMaps(const MapRequest & /*request*/,
                      llvm::ArrayRef<const UnitReport *> /*reports*/, llvm::raw_ostream & /*out*/) {
  return llvm::createStringError("--map is not built yet");
}

} // namespace indexlint

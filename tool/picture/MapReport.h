#pragma once

#include "checks/picture/map/LaunchMap.h"
#include "checks/picture/map/MapRequest.h"
#include "tool/embedded/Hosts.h"
#include "tool/engine/unit/Analysis.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace indexlint::page {

/// From the values of `--map FILE:LINE` and of each `--set name=value`.
llvm::Expected<picture::MapRequest> parseMapRequest(llvm::StringRef place,
                                                    llvm::ArrayRef<std::string> settings);

/// Describes each way in which the launch is reached. Fails, having written nothing, if the line
/// has no launch that was analysed, or if the settings fit none of the ways.
llvm::Error writeMaps(const picture::MapRequest &request,
                      llvm::ArrayRef<const engine::UnitReport *> reports,
                      const embedded::Hosts &hosts, llvm::raw_ostream &out);

void writeEntries(llvm::ArrayRef<picture::MapEntry> entries, llvm::raw_ostream &out);

} // namespace indexlint::page

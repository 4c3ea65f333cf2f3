#include "checks/model/result/Place.h"

#include "checks/support/text/Printable.h"

namespace indexlint {

std::string describe(const Place &place) {
  std::string text = place.file;
  if (place.line != 0)
    text += ":" + std::to_string(place.line);
  if (place.line != 0 && place.column != 0)
    text += ":" + std::to_string(place.column);
  return support::printable(text);
}

} // namespace indexlint

#include "checks/picture/MapRequest.h"

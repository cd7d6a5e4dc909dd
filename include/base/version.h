#pragma once

#define ASTERISM_VERSION "0.2.0"

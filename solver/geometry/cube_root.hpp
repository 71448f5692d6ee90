// A cube root with the same bits everywhere. The last bit of `std::cbrt` differs between platforms.
#pragma once

namespace throng::geometry {

/// By Newton's method, for a positive value that is at most about 1.
inline double cube_root(double value) {
  double scale = 1;
  for (; value > 0 && value < 0x1p-12; value *= 8) scale /= 2;
  double root = 1;
  for (int i = 0; i < 20; ++i) root = (2 * root + value / (root * root)) / 3;
  return root * scale;
}

}  // namespace throng::geometry

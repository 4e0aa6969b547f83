static double origin_x(void) { return origin.x; }

#include "flow.h"

/* Carries one component along the flow, by upwind differences, and diffuses it. */
static void transport(int nx, int ny, const float *u, const float *v, const unsigned char *solid, const float *q,
                      float *next, float dt, float viscosity, float force) {
  for (int j = 0; j < ny; j++) {
    int north = (j + 1) % ny, south = (j + ny - 1) % ny;
    for (int i = 0; i < nx; i++) {
      if (solid[AT(i, j)]) {
        next[AT(i, j)] = 0;
        continue;
      }
      int east = (i + 1) % nx, west = (i + nx - 1) % nx;
      float here = q[AT(i, j)], e = q[AT(east, j)], w = q[AT(west, j)], n = q[AT(i, north)], s = q[AT(i, south)];
      float carried = u[AT(i, j)] > 0 ? u[AT(i, j)] * (here - w) : u[AT(i, j)] * (e - here);
      carried += v[AT(i, j)] > 0 ? v[AT(i, j)] * (here - s) : v[AT(i, j)] * (n - here);
      next[AT(i, j)] = here + dt * (viscosity * (e + w + n + s - 4 * here) - carried + force);
    }
  }
}

void advance_momentum(struct grid *g, float dt, float viscosity, float push) {
  transport(g->nx, g->ny, g->u, g->v, g->solid, g->u, g->next_u, dt, viscosity, push);
  transport(g->nx, g->ny, g->u, g->v, g->solid, g->v, g->next_v, dt, viscosity, 0);
}

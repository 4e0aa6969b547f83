#include "flow.h"

static void find_divergence(int nx, int ny, const float *u, const float *v, float *divergence) {
  for (int j = 0; j < ny; j++)
    for (int i = 0; i < nx; i++)
      divergence[AT(i, j)] = u[AT((i + 1) % nx, j)] - u[AT(i, j)] + v[AT(i, (j + 1) % ny)] - v[AT(i, j)];
}

/* One damped Jacobi sweep of Poisson's equation. */
static void relax(int nx, int ny, const float *divergence, const float *p, float *next) {
  for (int j = 0; j < ny; j++)
    for (int i = 0; i < nx; i++) {
      float around = p[AT((i + 1) % nx, j)] + p[AT((i + nx - 1) % nx, j)] + p[AT(i, (j + 1) % ny)] +
                     p[AT(i, (j + ny - 1) % ny)];
      next[AT(i, j)] = 0.2f * (p[AT(i, j)] + around - divergence[AT(i, j)]);
    }
}

static void subtract_gradient(int nx, int ny, const float *p, const float *from_u, const float *from_v, float *u,
                              float *v) {
  for (int j = 0; j < ny; j++)
    for (int i = 0; i < nx; i++) {
      u[AT(i, j)] = from_u[AT(i, j)] - (p[AT(i, j)] - p[AT(i == 0 ? nx - 1 : i - 1, j)]);
      v[AT(i, j)] = from_v[AT(i, j)] - (p[AT(i, j)] - p[AT(i, j == 0 ? ny - 1 : j - 1)]);
    }
}

/* Makes the velocity free of divergence. The last step's pressure is the first guess. */
void project(struct grid *g, int sweeps) {
  find_divergence(g->nx, g->ny, g->next_u, g->next_v, g->divergence);
  for (int sweep = 0; sweep < sweeps; sweep++) {
    relax(g->nx, g->ny, g->divergence, g->pressure, g->next_pressure);
    float *old = g->pressure;
    g->pressure = g->next_pressure;
    g->next_pressure = old;
  }
  subtract_gradient(g->nx, g->ny, g->pressure, g->next_u, g->next_v, g->u, g->v);
}

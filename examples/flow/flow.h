/* Incompressible flow past a disc in a periodic box, by Chorin's projection method. Cells are one unit wide. */
#ifndef FLOW_H
#define FLOW_H

struct grid {
  int nx, ny;
  float *u, *v, *next_u, *next_v, *pressure, *next_pressure, *divergence;
  unsigned char *solid;
};

#define AT(i, j) ((j) * nx + (i))

int make_grid(struct grid *g, int nx, int ny);
void free_grid(struct grid *g);
double kinetic_energy(const struct grid *g);

void advance_momentum(struct grid *g, float dt, float viscosity, float push);
void project(struct grid *g, int sweeps);

#endif

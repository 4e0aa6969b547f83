// sketch: function f
// sketch: parallel for k { stage a as row0
// sketch:   for j { z += _; } }
// sketch: parallel for i { stage a as row
// sketch:   for j { y += _; } }
// Buffers are counted for one thread, and eight use them.
#include <omp.h>
void f(int n, int m, const float *restrict a, float *restrict y, float *restrict z) {
  omp_set_num_threads(1);
  for (int k = 0; k < n; k++)
    for (int j = 0; j < m; j++)
      z[k * m + j] += a[k * m + j];
  omp_set_num_threads(8);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      y[i * m + j] += 2 * a[i * m + j];
}
// file: main.c
#include <stdio.h>
#include <stdlib.h>
void f(int,int,const float*,float*,float*);
int main(void){ int n=16,m=50000; float*a=malloc(4*n*m),*y=calloc(4,n*m); for(int i=0;i<n*m;i++)a[i]=i%5; f(n,m,a,y,calloc(4,n*m)); double s=0; for(int i=0;i<n*m;i++)s+=y[i]; printf("%.0f", s); }

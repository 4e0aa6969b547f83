// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: `Omp\.parallel_for`: `k` is another variable in each thread
// Each thread takes the address of its own copy.
__thread int k[100];
void f(int n, int **restrict p) { for (int i = 0; i < n; i++) p[i] = &k[i]; }
// file: main.c
#include <stdio.h>
extern __thread int k[100]; void f(int,int**); int *p[100];
int main(void){ f(100,p); int n=0; for(int i=0;i<100;i++) n+=p[i]==&k[i]; printf("%d point into k", n); }

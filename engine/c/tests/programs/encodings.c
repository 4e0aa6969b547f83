#include <stdio.h>

/* Größe */
int main(void)
{
	int cafÃ© = 1, i;
	for(i=0;i!=3;i=i+1)	// été
		cafÃ©+=i*\
			2;
	printf("µ %d\n", cafÃ©);
	return 0;
}
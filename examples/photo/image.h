/* One plane of a picture, and the stages that develop it. */
#ifndef IMAGE_H
#define IMAGE_H

typedef struct {
  int width, height;
  float *pixels;
} Image;

Image new_image(int width, int height);
void free_image(Image *image);
void expose(Image *image, unsigned seed);

void remove_specks(const Image *in, Image *out);
void blur(const Image *in, Image *scratch, Image *out, float sigma);
void sharpen(Image *image, const Image *blurred, float amount, float threshold);
void find_edges(const Image *in, Image *out);
void to_bytes(const Image *image, const Image *edges, unsigned char *bytes);

#endif

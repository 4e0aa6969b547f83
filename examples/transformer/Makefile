CFLAGS ?= -O3 -march=native
CFLAGS += -std=c11 -Wall
OBJECTS = $(patsubst %.c,%.o,$(wildcard *.c))

transformer: $(OBJECTS)
	$(CC) $(CFLAGS) $^ -o $@ -lm

$(OBJECTS): $(wildcard *.h)

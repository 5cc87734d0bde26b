// The cables of the virtual audio interfaces: a JACK client that carries sound from its sockets "in_N" to "out_N".
// It is C because it runs in JACK's real-time thread, where a garbage collector would be a fault of the test's own.
//
//   patch-bay NAME SOCKETS
//
// It reads one command a line, answers "ok" when it is ready and after each, and leaves when its input closes.
//
//   wire FROM TO DELAY GAIN PPM    the delay is in samples, may be fractional, and grows by PPM millionths a sample
//   noise TO HISS HUM              peaks, where 1 is full scale; the hum is at 50 Hz
#include <jack/jack.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_SOCKETS = 16, HISTORY = 1 << 18, REACH = 16 };

static struct wire { double delay, gain, ppm; } wires[MOST_SOCKETS][MOST_SOCKETS];
static struct noise { double hiss, hum; } noises[MOST_SOCKETS];
static float history[MOST_SOCKETS][HISTORY];
static jack_port_t *ins[MOST_SOCKETS], *outs[MOST_SOCKETS];
static int sockets;
static long now;
static double rate_hz;

// Between samples it needs REACH of them from the future, so a fractional delay must be longer than that.
static double sample_at(const float *past, double position) {
  long whole = (long)floor(position);
  if (whole == position) return past[whole & (HISTORY - 1)];
  double sum = 0;
  for (long at = whole - REACH + 1; at <= whole + REACH; at++) {
    double angle = M_PI * (position - at);
    sum += past[at & (HISTORY - 1)] * sin(angle) / angle * (1 + cos(angle / REACH)) / 2;
  }
  return sum;
}

static int carry(jack_nframes_t count, void *unused) {
  for (int from = 0; from < sockets; from++) {
    const float *played = jack_port_get_buffer(ins[from], count);
    for (long at = 0; at < count; at++) history[from][(now + at) & (HISTORY - 1)] = played[at];
  }
  for (int to = 0; to < sockets; to++) {
    float *heard = jack_port_get_buffer(outs[to], count);
    struct noise noise = noises[to];
    for (long at = 0; at < count; at++) {
      heard[at] = noise.hiss * (2 * drand48() - 1);
      if (noise.hum) heard[at] += noise.hum * sin(2 * M_PI * 50 * (now + at) / rate_hz);
    }
    for (int from = 0; from < sockets; from++) {
      struct wire *wire = &wires[from][to];
      for (long at = 0; wire->gain && at < count; at++) {
        heard[at] += wire->gain * sample_at(history[from], now + at - wire->delay);
        if (wire->ppm) wire->delay += wire->ppm / 1e6;
      }
    }
    for (long at = 0; at < count; at++) heard[at] = fmaxf(-1, fminf(1, heard[at]));
  }
  now += count;
  return 0;
}

int main(int count, char **arguments) {
  jack_client_t *client = NULL;
  // The server may still be starting.
  for (int tries = 0; count == 3 && !client && tries < 200; tries++, usleep(50000))
    client = jack_client_open(arguments[1], JackNoStartServer, NULL);
  if (!client || (sockets = atoi(arguments[2])) > MOST_SOCKETS) return 1;
  rate_hz = jack_get_sample_rate(client);
  char line[200];
  for (int socket = 0; socket < sockets; socket++) {
    sprintf(line, "in_%d", socket);
    ins[socket] = jack_port_register(client, line, JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0);
    sprintf(line, "out_%d", socket);
    outs[socket] = jack_port_register(client, line, JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0);
  }
  jack_set_process_callback(client, carry, NULL);
  if (jack_activate(client) != 0) return 1;
  while (puts("ok"), fflush(stdout), fgets(line, sizeof line, stdin)) {
    int from, to;
    struct wire wire;
    struct noise noise;
    if (sscanf(line, "wire %d %d %lf %lf %lf", &from, &to, &wire.delay, &wire.gain, &wire.ppm) == 5) wires[from][to] = wire;
    else if (sscanf(line, "noise %d %lf %lf", &to, &noise.hiss, &noise.hum) == 3) noises[to] = noise;
    else return 1;
  }
  return jack_client_close(client);
}

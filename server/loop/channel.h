// channel.h: framed messages over a pair of descriptors, which may be pipes, sockets, files or a terminal.
// Memory:  it owns the descriptors, and frees itself some time after channel_close.
// Threads: the loop's.
#pragma once
#include "server/base/json.h"
#include "server/loop/frames.h"

#include <uv.h>

enum { MAX_MESSAGE_BYTES = 64 << 20 };

typedef struct Channel Channel;

// Neither is called from within a function of this header, nor after channel_close.
typedef struct {
  void (*on_frame)(void *context, Frame frame); // bad frames too
  void (*on_end)(void *context);                // the other side is gone
  void *context;
  size_t limit; // of a message, if not MAX_MESSAGE_BYTES
} ChannelHandler;

Channel *channel_open(uv_loop_t *loop, int input, int output, ChannelHandler handler);
// For handle_discard to end, unless a channel takes it.
uv_pipe_t *pipe_create(uv_loop_t *loop);
Channel *channel_open_pipe(uv_pipe_t *pipe, ChannelHandler handler);
void channel_hand_over(Channel *channel, ChannelHandler handler);
void channel_send(Channel *channel, const char *bytes, size_t size);
// Deletes the message.
void channel_send_json(Channel *channel, cJSON *message);
// What was sent still goes out, unless the other side stops reading.
void channel_close(Channel *channel);

#include "server/loop/channel.h"

#include "server/base/memory.h"
#include "server/loop/host.h"

#include <string.h>

enum { READ_BYTES = 64 * 1024, LINGER_MILLISECONDS = 2000 };

// The loop cannot poll a file, and would leave a terminal unblocked, so only other descriptors get a pipe.
typedef struct {
  int descriptor;
  uv_pipe_t *pipe; // both ends may have the same
} End;

struct Channel {
  ChannelHandler handler;
  End input, output;
  uv_fs_t file_read;
  uv_timer_t linger;
  int holds;       // open handles and reads in flight
  unsigned writes; // in flight
  bool closed;
  Framer framer;
  char buffer[READ_BYTES];
};

static void let_go(Channel *channel) {
  if (--channel->holds) return;
  framer_release(&channel->framer);
  free(channel);
}

static void on_closed(uv_handle_t *handle) {
  Channel *channel = handle->data;
  if (handle->type == UV_NAMED_PIPE) free(handle);
  let_go(channel);
}

static void close_output(Channel *channel) {
  if (uv_is_closing((uv_handle_t *)&channel->linger)) return;
  if (channel->output.pipe) uv_close((uv_handle_t *)channel->output.pipe, on_closed);
  uv_close((uv_handle_t *)&channel->linger, on_closed);
}

static void receive(Channel *channel, ssize_t size) {
  if (channel->closed) return;
  if (size < 0) {
    channel->handler.on_end(channel->handler.context);
    return;
  }
  framer_feed(&channel->framer, channel->buffer, (size_t)size);
  for (Frame frame; !channel->closed && (frame = framer_next(&channel->framer)).kind != FRAME_INCOMPLETE;)
    channel->handler.on_frame(channel->handler.context, frame);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
  (void)suggested;
  *buffer = uv_buf_init(((Channel *)handle->data)->buffer, READ_BYTES);
}

static void on_pipe_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
  (void)buffer;
  receive(stream->data, size);
}

static void read_file(Channel *channel, uv_loop_t *loop);

static void on_file_read(uv_fs_t *request) {
  Channel *channel = request->data;
  ssize_t size = request->result;
  uv_fs_req_cleanup(request);
  receive(channel, size > 0 ? size : -1);
  if (size > 0 && !channel->closed) read_file(channel, request->loop);
  let_go(channel);
}

static void read_file(Channel *channel, uv_loop_t *loop) {
  uv_buf_t buffer = uv_buf_init(channel->buffer, READ_BYTES);
  channel->holds++;
  channel->file_read.data = channel;
  uv_fs_read(loop, &channel->file_read, channel->input.descriptor, &buffer, 1, -1, on_file_read);
}

uv_pipe_t *pipe_create(uv_loop_t *loop) {
  uv_pipe_t *pipe = checked_calloc(sizeof *pipe);
  uv_pipe_init(loop, pipe, 0);
  return pipe;
}

static End open_end(uv_loop_t *loop, int descriptor) {
  uv_handle_type type = uv_guess_handle(descriptor);
  uv_pipe_t *pipe = type == UV_NAMED_PIPE || type == UV_TCP ? pipe_create(loop) : NULL;
  if (!pipe || uv_pipe_open(pipe, descriptor) == 0) return (End){descriptor, pipe};
  handle_discard(pipe);
  return (End){descriptor, NULL};
}

static Channel *open_between(uv_loop_t *loop, End input, End output, ChannelHandler handler) {
  Channel *channel = checked_calloc(sizeof *channel);
  channel->input = input;
  channel->output = output;
  channel_hand_over(channel, handler);
  uv_timer_init(loop, &channel->linger);
  channel->linger.data = channel;
  channel->holds = 1 + (input.pipe != NULL) + (output.pipe && output.pipe != input.pipe);
  if (output.pipe) output.pipe->data = channel;
  if (input.pipe) {
    input.pipe->data = channel;
    uv_read_start((uv_stream_t *)input.pipe, lend_buffer, on_pipe_read);
  } else {
    read_file(channel, loop);
  }
  return channel;
}

Channel *channel_open(uv_loop_t *loop, int input, int output, ChannelHandler handler) {
  return open_between(loop, open_end(loop, input), open_end(loop, output), handler);
}

Channel *channel_open_pipe(uv_pipe_t *pipe, ChannelHandler handler) {
  return open_between(pipe->loop, (End){.pipe = pipe}, (End){.pipe = pipe}, handler);
}

void channel_hand_over(Channel *channel, ChannelHandler handler) {
  channel->handler = handler;
  channel->framer.limit = handler.limit ? handler.limit : MAX_MESSAGE_BYTES;
}

typedef struct {
  uv_write_t request;
  char bytes[];
} Write;

static void on_written(uv_write_t *request, int status) {
  Channel *channel = request->handle->data;
  free(request);
  channel->writes--;
  if (status < 0) receive(channel, -1);
  if (channel->closed && !channel->writes) close_output(channel);
}

void channel_send(Channel *channel, const char *bytes, size_t size) {
  Write *message = must_have(malloc(sizeof *message + FRAME_HEADER_BYTES + size));
  size_t header = frame_header(message->bytes, size);
  memcpy(message->bytes + header, bytes, size);
  uv_buf_t buffer = uv_buf_init(message->bytes, (unsigned)(header + size));
  if (!channel->output.pipe) {
    uv_fs_t request;
    uv_fs_write(NULL, &request, channel->output.descriptor, &buffer, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
  } else if (uv_write(&message->request, (uv_stream_t *)channel->output.pipe, &buffer, 1, on_written) == 0) {
    channel->writes++;
    return;
  }
  free(message);
}

void channel_send_json(Channel *channel, cJSON *message) {
  char *text = must_have(cJSON_PrintUnformatted(message));
  channel_send(channel, text, strlen(text));
  cJSON_free(text);
  cJSON_Delete(message);
}

static void on_lingered(uv_timer_t *timer) { close_output(timer->data); }

void channel_close(Channel *channel) {
  channel->closed = true;
  if (channel->input.pipe) uv_read_stop((uv_stream_t *)channel->input.pipe);
  if (channel->input.pipe && channel->input.pipe != channel->output.pipe)
    uv_close((uv_handle_t *)channel->input.pipe, on_closed);
  if (channel->writes)
    uv_timer_start(&channel->linger, on_lingered, LINGER_MILLISECONDS, 0);
  else
    close_output(channel);
}

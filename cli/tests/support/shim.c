// Each fault is set by a variable:
//   RANGE_LOCKS, WHOLE_LOCKS  what fcntl's locks and flock give: an errno, or 0 to grant and not lock
//   DIE_AT_SYNC               the number of the fdatasync before which the process is killed
//   CLOCK_FAILS_AT            a file; when it appears it is removed, and the wall clock fails once
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int answer(const char *code) {
  errno = atoi(code);
  return errno ? -1 : 0;
}

// redb makes this call itself, and not through fcntl.
long syscall(long number, ...) {
  long with[6];
  va_list rest;
  va_start(rest, number);
  for (int at = 0; at < 6; at++) with[at] = va_arg(rest, long);
  va_end(rest);
  const char *code = getenv("RANGE_LOCKS");
  int command = with[1];
  if (code && number == SYS_fcntl && (command == F_OFD_SETLK || command == F_OFD_SETLKW))
    return answer(code);
  long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
  return real(number, with[0], with[1], with[2], with[3], with[4], with[5]);
}

int flock(int file, int operation) {
  const char *code = getenv("WHOLE_LOCKS");
  return code ? answer(code) : ((int (*)(int, int))dlsym(RTLD_NEXT, "flock"))(file, operation);
}

int fdatasync(int file) {
  static int count;
  const char *last = getenv("DIE_AT_SYNC");
  if (last && ++count == atoi(last)) raise(SIGKILL);
  return ((int (*)(int))dlsym(RTLD_NEXT, "fdatasync"))(file);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  const char *trigger = getenv("CLOCK_FAILS_AT");
  if (trigger && clock == CLOCK_REALTIME && unlink(trigger) == 0) return errno = EINVAL, -1;
  return ((int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime"))(clock, time);
}

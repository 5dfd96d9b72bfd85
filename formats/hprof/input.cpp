#include "formats/hprof/input.h"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <string>
#include <system_error>

namespace siphon::hprof {

/// Every read has this size, so that each pass over a damaged gzip file gets equally far.
constexpr size_t kChunkSize = 128 << 10;

Input::Input(int descriptor, Progress progress)
    : file_(gzdopen(dup(descriptor), "rb")), progress_(std::move(progress)) {
  if (file_ == nullptr) throw std::system_error(errno, std::generic_category());
  gzbuffer(file_, kChunkSize / 2);  // Larger reads bypass zlib's own buffer.
}

Input::~Input() { gzclose_r(file_); }

bool Input::fill() {
  if (next_ > 0) std::memmove(window_.data(), window_.data() + next_, end_ - next_);
  windowOffset_ += next_;
  end_ -= next_;
  next_ = 0;
  window_.resize(std::max(window_.size(), end_ + kChunkSize));
  const int count = gzread(file_, window_.data() + end_, kChunkSize);
  if (count < 0) {
    int code = 0;
    const std::string message = gzerror(file_, &code);  // <fd:3>: the cause
    throw Damage("reading fails after byte " + std::to_string(offset()) + message.substr(message.find('>') + 1));
  }
  end_ += count;
  if (progress_) progress_(gzoffset(file_));
  return count > 0;
}

void Input::require(size_t size) {
  while (end_ - next_ < size) {
    if (!fill()) throw Damage("it is cut short at byte " + std::to_string(windowOffset_ + end_));
  }
}

void Input::seek(uint64_t offset) {
  gzclearerr(file_);
  if (offset < windowOffset_ || offset > windowOffset_ + end_) {
    windowOffset_ = offset / kChunkSize * kChunkSize;
    end_ = 0;
    if (gzseek(file_, static_cast<z_off_t>(windowOffset_), SEEK_SET) < 0) throw Damage("it cannot be read again");
  }
  next_ = 0;
  skip(offset - windowOffset_);
}

}  // namespace siphon::hprof

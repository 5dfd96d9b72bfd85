#include "vm/cache/cache.h"

#include <atomic>
#include <memory>

#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/user_cache.h"
#include "vm/cache/cache_file.h"
#include "vm/cache/environment.h"
#include "vm/cache/saver.h"
#include "vm/cache/verified_classes.h"
#include "vm/image/image_file.h"
#include "vm/image/image_store.h"
#include "vm/runtime/java_thread.h"
#include "vm/runtime/loader/class_identity.h"
#include "vm/runtime/modules/modules.h"

namespace siphon::cache {
namespace {

using Record = CacheFile::Record;

constexpr std::string_view kJdkFileName = "code.image";
constexpr std::string_view kApplicationTitle = "application cache";

/// A file, and what this run has done with each of its records.
class OpenLayer {
 public:
  enum class Use : uint8_t { kOffered, kBeingTried, kTaken, kSuperseded, kDamaged };

  OpenLayer(Layer layer, std::string name, CacheFile file)
      : layer_(layer), name_(std::move(name)), file_(std::move(file)), uses_(file_.records().size()) {
    log(LogTag::kCds, "{} used: {} records", name_, uses_.size());
  }

  bool hasSubject(uint64_t subject) const {
    return !file_.find(Key{subject, 0}.bits(), Key{subject, Key::kMaxNumber}.bits()).empty();
  }

  /// Sets `isTaken`, after which the records are only marked.
  void offer(Key key, Reuse reuse, FunctionRef<bool(Bytes, Layer)> take, bool& isTaken) {
    std::vector<uint8_t> content;
    for (const Record& record : file_.find(key.bits(), key.bits())) {
      if (isTaken && reuse == Reuse::kAgain) return;
      std::atomic<Use>& use = useOf(record);
      Use before = use;
      const bool isOffered = before == Use::kOffered || (before == Use::kTaken && reuse == Reuse::kAgain);
      if (!isOffered || !use.compare_exchange_strong(before, isTaken ? Use::kSuperseded : Use::kBeingTried) || isTaken)
        continue;
      if (file_.read(record, content)) {
        isTaken = take(content, layer_);
        use = isTaken ? Use::kTaken : before;
      } else {
        use = Use::kDamaged;
        log(LogTag::kCds, "{} not used for record {:016x}: it is damaged", name_, record.key);
      }
    }
  }

  bool hasTaken(const Record& like) {
    for (const Record& record : file_.find(like.key, like.key)) {
      if (record.checksum == like.checksum && useOf(record) == Use::kTaken) return true;
    }
    return false;
  }

  void logUse() const {
    log(LogTag::kCds, "{} served {} of its {} records", name_, std::count(uses_.begin(), uses_.end(), Use::kTaken),
        uses_.size());
  }

  const CacheFile& file() const { return file_; }

 private:
  std::atomic<Use>& useOf(const Record& record) { return uses_[&record - file_.records().data()]; }

  Layer layer_;
  std::string name_;
  CacheFile file_;
  std::vector<std::atomic<Use>> uses_;
};

// Never destroyed: threads run on while the process exits.
constinit OpenLayer* layers[2] = {};
constinit Saver* saver = nullptr;

OpenLayer*& layerAt(Layer layer) { return layers[static_cast<size_t>(layer)]; }

void openLayer(Layer layer, const Place& place, std::string name) {
  std::string fault;
  if (std::optional<CacheFile> file = place.open(fault)) {
    layerAt(layer) = new OpenLayer(layer, std::move(name), std::move(*file));
  } else {
    image::logNotUsed(name, fault);
  }
}

/// Records go to the place that the layer was read from.
void startRecording(Layer layer, std::unique_ptr<Place> place) {
  OpenLayer* read = layerAt(layer);
  saver = new Saver(std::move(place), read != nullptr ? nanosToSave(read->file().records()) : 0,
                    [read](const Record& record) { return read != nullptr && read->hasTaken(record); });
}

class ImagePlace final : public Place {
 public:
  ImagePlace() : Place(imageEnvironment()) {}

  File read(std::string& fault) const override { return image::readStored(kJdkFileName, fault); }

  bool replace(FunctionRef<bool(const File&)> write, std::string& fault) const override {
    return image::replaceStored(kJdkFileName, write, fault);
  }
};

class UserPlace final : public Place {
 public:
  UserPlace() : Place(applicationEnvironment()), name(applicationFileName(environment)) {}

  File read(std::string& fault) const override {
    const std::optional<UserCache> folder = UserCache::open(UserCache::IfMissing::kFail, fault);
    return folder ? folder->read(name, fault) : File();
  }

  bool replace(FunctionRef<bool(const File&)> write, std::string& fault) const override {
    const std::optional<UserCache> folder = UserCache::open(UserCache::IfMissing::kCreate, fault);
    return folder && folder->replace(name, write, fault);
  }

  const std::string name;
};

void openJdkLayer() {
  if (compilerFlags() != 0 && !flags.TrainImage)
    return image::logNotUsed(kJdkFileName, "a flag of the compiler is set");
  auto place = std::make_unique<ImagePlace>();
  openLayer(Layer::kJdk, *place, std::string(kJdkFileName));
  if (flags.TrainImage) startRecording(Layer::kJdk, std::move(place));
}

void openApplicationLayer() {
  if (!flags.UseApplicationCache || flags.TrainImage)
    return image::logNotUsed(kApplicationTitle, "a flag turns it off");
  auto place = std::make_unique<UserPlace>();
  openLayer(Layer::kApplication, *place, fmt::format("{} {}", kApplicationTitle, place->name));
  startRecording(Layer::kApplication, std::move(place));
}

void finish() {
  for (const OpenLayer* layer : layers) {
    if (layer != nullptr && isLogging(LogTag::kCds)) layer->logUse();
  }
  if (saver != nullptr) saver->finish();
}

}  // namespace

void open() {
  if (const std::string_view obstacle = obstacleInOptions(); !obstacle.empty()) {
    for (const std::string_view name : {kJdkFileName, kApplicationTitle}) image::logNotUsed(name, obstacle);
    return;
  }
  openJdkLayer();
  openApplicationLayer();
  classesHaveIdentities = true;
  rememberVerification();
  atOrderlyExit(finish);
}

Layer layerOf(uint64_t subject) {
  for (const Layer layer : {Layer::kApplication, Layer::kJdk}) {
    if (layerAt(layer) != nullptr && layerAt(layer)->hasSubject(subject)) return layer;
  }
  return Layer::kNone;
}

bool take(Key key, Reuse reuse, FunctionRef<bool(Bytes, Layer)> take) {
  bool isTaken = false;
  for (OpenLayer* layer : layers) {
    if (layer != nullptr) layer->offer(key, reuse, take, isTaken);
  }
  return isTaken;
}

bool isRecording() { return saver != nullptr && saver->hasRoom(); }

bool isRecorded(const Class& type) {
  return type.identity != 0 && (!flags.TrainImage || type.package == nullptr || moduleOf(type).isNamed());
}

void add(Key key, std::vector<uint8_t> content, int64_t nanos) {
  if (isRecording()) saver->add(key.bits(), std::move(content), nanos);
}

}  // namespace siphon::cache

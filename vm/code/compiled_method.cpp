#include "vm/code/compiled_method.h"

#include <algorithm>

#include "vm/base/assert.h"

namespace siphon {

CompiledMethod* CompiledMethod::create(const Parts& parts) {
  static_assert(sizeof(CompiledMethod) <= kCodeOffset);
  size_t dependencies = alignUp(size_t{kCodeOffset} + parts.codeSize, alignof(uintptr_t));
  size_t objects = dependencies + parts.dependencies.size_bytes();
  size_t infos = objects + parts.objectCount * sizeof(uint32_t);
  size_t records = infos + parts.safepoints.size();

  auto* code = static_cast<CompiledMethod*>(CodeCache::allocate(Kind::kCompiled, records + parts.safepointDataSize));
  if (code == nullptr) return nullptr;
  code->method = parts.method;
  code->osrBci = parts.osrBci;
  code->osrLockCount = parts.osrLockCount;
  code->id = parts.id;
  code->codeSize = parts.codeSize;
  code->frameSize = parts.frameSize;
  code->stackNeeded = parts.stackNeeded;
  code->dependenciesOffset_ = dependencies;
  code->dependencyCount_ = parts.dependencies.size();
  code->objectsOffset_ = objects;
  code->objectCount_ = parts.objectCount;
  code->safepointsOffset_ = infos;
  code->safepointCount_ = parts.safepoints.size() / sizeof(SafepointInfo);
  code->dataOffset_ = records;
  std::copy(parts.dependencies.begin(), parts.dependencies.end(), code->at<uintptr_t>(dependencies));
  std::copy(parts.safepoints.begin(), parts.safepoints.end(), code->at<uint8_t>(infos));
  return code;
}

const SafepointInfo* CompiledMethod::findSafepoint(const void* returnAddress) const {
  auto pcOffset = static_cast<uint32_t>(static_cast<const uint8_t*>(returnAddress) - code());
  const SafepointInfo* begin = at<SafepointInfo>(safepointsOffset_);
  const SafepointInfo* end = begin + safepointCount_;
  const SafepointInfo* found =
      std::partition_point(begin, end, [pcOffset](const SafepointInfo& info) { return info.pcOffset < pcOffset; });
  return found != end && found->pcOffset == pcOffset ? found : nullptr;
}

const SafepointInfo& CompiledMethod::safepointAt(const void* returnAddress) const {
  const SafepointInfo* found = findSafepoint(returnAddress);
  SIPHON_CHECK(found != nullptr);
  return *found;
}

}  // namespace siphon

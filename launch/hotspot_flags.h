#pragma once

#include <string_view>

// The flags of HotSpot 17 that only tune something that Siphon does not have. Start scripts are full of them, so they
// are accepted, without effect. A flag that changes what a program does is never listed here.
namespace siphon::launch {

/// Given as -XX:+Name or -XX:-Name. Names are separated by spaces.
inline constexpr std::string_view kIdleSwitches =
    // Collectors
    "UseSerialGC UseParallelGC UseG1GC UseZGC UseShenandoahGC UseAdaptiveSizePolicy ParallelRefProcEnabled "
    "ExplicitGCInvokesConcurrent UseStringDeduplication UseDynamicNumberOfGCThreads ScavengeBeforeFullGC "
    "ClassUnloadingWithConcurrentMark G1UseAdaptiveIHOP G1PeriodicGCInvokesConcurrent ZProactive ZUncommit "
    "ShrinkHeapInSteps UseGCOverheadLimit UseTLAB ResizeTLAB ResizePLAB UseCondCardMark "
    // Memory
    "AlwaysPreTouch UseCompressedOops UseCompressedClassPointers UseLargePages UseTransparentHugePages UseNUMA "
    "UseNUMAInterleaving EnableContended RestrictContended CompactStrings UseSharedSpaces "
    // Compilers
    "TieredCompilation OmitStackTraceInFastThrow DoEscapeAnalysis EliminateAllocations EliminateLocks "
    "OptimizeStringConcat UseSuperWord UseCountedLoopSafepoints UseCodeCacheFlushing SegmentedCodeCache "
    "UseDynamicNumberOfCompilerThreads DontCompileHugeMethods PreserveFramePointer DebugNonSafepoints UseAES UseSHA "
    // Runtime
    "UseBiasedLocking UseThreadPriorities UseContainerCpuShares AlwaysActAsServerClassMachine "
    "NeverActAsServerClassMachine UnlockDiagnosticVMOptions UnlockExperimentalVMOptions CreateCoredumpOnCrash "
    "StartAttachListener EnableDynamicAgentLoading DisplayVMOutputToStdout";

/// Given as -XX:Name=value.
inline constexpr std::string_view kIdleSettings =
    // Collectors
    "MaxGCPauseMillis GCPauseIntervalMillis GCTimeRatio GCTimeLimit GCHeapFreeLimit AdaptiveSizePolicyWeight "
    "ParallelGCThreads ConcGCThreads InitiatingHeapOccupancyPercent InitialTenuringThreshold InitialSurvivorRatio "
    "G1HeapRegionSize G1ReservePercent G1HeapWastePercent G1MixedGCCountTarget G1RSetUpdatingPauseTimePercent "
    "G1ConcRefinementThreads G1PeriodicGCInterval G1NewSizePercent G1MaxNewSizePercent G1MixedGCLiveThresholdPercent "
    "ZCollectionInterval ZAllocationSpikeTolerance ZUncommitDelay ShenandoahGCHeuristics ShenandoahGCMode "
    "SoftMaxHeapSize MinHeapSize MinHeapDeltaBytes TLABSize MarkSweepDeadRatio SoftRefLRUPolicyMSPerMB "
    // Memory
    "MinMetaspaceFreeRatio MaxMetaspaceFreeRatio LargePageSizeInBytes "
    "StringTableSize SharedArchiveFile TrimNativeHeapInterval "
    // Compilers
    "TieredStopAtLevel CICompilerCount CompileThresholdScaling CompileCommand InitialCodeCacheSize MaxInlineLevel "
    "MaxInlineSize FreqInlineSize InlineSmallCode MaxTrivialSize LoopUnrollLimit LoopStripMiningIter TypeProfileWidth "
    "TypeProfileLevel UseAVX UseSSE MaxVectorSize CompilerThreadStackSize "
    // Runtime
    "BiasedLockingStartupDelay ThreadPriorityPolicy VMThreadStackSize StackShadowPages GuaranteedSafepointInterval";

}  // namespace siphon::launch

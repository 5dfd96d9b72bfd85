#pragma once

#include <cstdint>
#include <string_view>

// The flags of HotSpot 17 that are not in Siphon's table: every product flag, and the diagnostic and experimental ones
// that start scripts use. scripts/flag-reference reads this file.
namespace siphon::launch {

/// A flag that is another way to set one of the table.
struct Alias {
  enum class Kind : uint8_t {
    kRenamed,   // It takes the same value, and the user is told.
    kFraction,  // A value of n is a share of 100 / n.
    kSwitch,    // Turning it on sets `value`.
  };

  std::string_view name;
  Kind kind;
  std::string_view flag;
  int64_t value = 0;
};

constexpr Alias kAliases[] = {
    {"PermSize", Alias::Kind::kRenamed, "MetaspaceSize"},
    {"MaxPermSize", Alias::Kind::kRenamed, "MaxMetaspaceSize"},
    {"MaxRAMFraction", Alias::Kind::kFraction, "MaxRAMPercentage"},
    {"DefaultMaxRAMFraction", Alias::Kind::kFraction, "MaxRAMPercentage"},
    {"MinRAMFraction", Alias::Kind::kFraction, "MinRAMPercentage"},
    {"InitialRAMFraction", Alias::Kind::kFraction, "InitialRAMPercentage"},
    {"AlwaysTenure", Alias::Kind::kSwitch, "MaxTenuringThreshold", 0},
    {"NeverTenure", Alias::Kind::kSwitch, "MaxTenuringThreshold", 16},
};

/// A flag that changes what a program does, or promises something that Siphon would not deliver. Any setting but
/// HotSpot's default is refused.
struct FixedFlag {
  std::string_view setting;
  /// What Siphon does, or does not.
  std::string_view reason;
};

inline constexpr FixedFlag kFixedFlags[] = {
    {"-AllowParallelDefineClass", "lets only one thread define a class"},
    {"-AlwaysLockClassLoader", "does not lock loaders that are parallel capable"},
    {"-AllowUserSignalHandlers", "installs its own handlers for faults"},
    {"+UseSignalChaining", "always passes faults that are not its own to the host's handlers"},
    {"-AlwaysRestoreFPU", "does not restore the floating-point mode after native code"},
    {"-RestoreMXCSROnJNICalls", "does not restore the floating-point mode after native code"},
    {"-CriticalJNINatives", "does not call JavaCritical_ functions"},
    {"-PreserveAllAnnotations", "does not show annotations of class retention"},
    {"+RegisterFinalizersAtInit", "registers a finalizer only in Object's constructor"},
    {"-RelaxAccessControlCheck", "always checks access"},
    {"AllocateHeapAt=", "cannot put the heap in a file"},
    {"SelfDestructTimer=0", "has no timer that ends the VM"},
    {"-ShowMessageBoxOnError", "does not wait for a debugger after a crash"},
    {"StartFlightRecording=", "has no flight recorder"},
    {"-HeapDumpBeforeFullGC", "does not dump the heap around collections"},
    {"-HeapDumpAfterFullGC", "does not dump the heap around collections"},
    {"-PerfDataSaveToFile", "does not save its counters at exit"},
    {"PerfDataSaveFile=", "does not save its counters at exit"},
    {"-DumpSharedSpaces", "has none of HotSpot's class archives"},
    {"-PrintSharedArchiveAndExit", "has none of HotSpot's class archives"},
};

// The rest only tune or report on something that Siphon does not have. They are accepted, without effect.

/// Settings of them that ask for what Siphon does anyway, and so are not reported.
inline constexpr std::string_view kTrueOfSiphon =
    "+UseSerialGC +UseCompressedOops +UseCompressedClassPointers ObjectAlignmentInBytes=8 +UseTLAB +CompactStrings "
    "-UseBiasedLocking +UnlockDiagnosticVMOptions +UnlockExperimentalVMOptions";

/// Given as -XX:+Name or -XX:-Name.
inline constexpr std::string_view kIdleSwitches =
    // Collectors and memory
    "AggressiveHeap AlwaysPreTouch ClassUnloadingWithConcurrentMark ExplicitGCInvokesConcurrent "
    "G1EagerReclaimHumongousObjects G1PeriodicGCInvokesConcurrent G1UseAdaptiveConcRefinement G1UseAdaptiveIHOP "
    "G1UsePreventiveGC NUMAStats PSChunkLargeArrays ParallelRefProcBalancingEnabled ParallelRefProcEnabled "
    "PrintHeapAtSIGBREAK ReduceInitialCardMarks ResizePLAB ResizeTLAB ScavengeBeforeFullGC ShrinkHeapInSteps "
    "TLABStats UseAdaptiveGenerationSizePolicyAtMajorCollection UseAdaptiveGenerationSizePolicyAtMinorCollection "
    "UseAdaptiveNUMAChunkSizing UseAdaptiveSizeDecayMajorGCCost UseAdaptiveSizePolicy "
    "UseAdaptiveSizePolicyFootprintGoal UseAdaptiveSizePolicyWithSystemGC UseCompressedClassPointers "
    "UseCompressedOops UseCondCardMark UseDynamicNumberOfGCThreads UseEpsilonGC UseG1GC UseHugeTLBFS UseLargePages "
    "UseLargePagesIndividualAllocation UseMaximumCompactionOnSystemGC UseNUMA UseNUMAInterleaving "
    "UsePSAdaptiveSurvivorSizePolicy UseParallelGC UseSHM UseSerialGC UseShenandoahGC UseStringDeduplication UseTLAB "
    "UseTransparentHugePages UseZGC ZProactive ZUncommit ZeroTLAB "
    // Compilers
    "AggressiveUnboxing AlignVector AllowVectorizeOnDemand AlwaysCompileLoopMethods BlockLayoutByFrequency "
    "BlockLayoutRotateLoops C1OptimizeVirtualCallProfiling C1ProfileBranches C1ProfileCalls C1ProfileCheckcasts "
    "C1ProfileInlinedCalls C1ProfileVirtualCalls C1UpdateMethodData CICompilerCountPerCPU CITime ClipInlining "
    "DebugNonSafepoints DoEscapeAnalysis DoReserveCopyInSuperWord DontCompileHugeMethods DumpReplayDataOnError "
    "EliminateAllocations EliminateAutoBox EliminateLocks EliminateNestedLocks EnableJVMCI EstimateArgEscape "
    "IncrementalInline Inline InlineSynchronizedMethods LogCompilation LoopUnswitching MethodFlushing "
    "OptimizeFill OptimizePtrCompare OptimizeStringConcat OptoBundling OptoRegScheduling "
    "OptoScheduling PartialPeelAtUnsignedTests PartialPeelLoop PreferInterpreterNativeStubs PreserveFramePointer "
    "PrintCodeCache PrintCodeCacheOnCompilation PrintInlining PrintTieredEvents ProfileInterpreter "
    "RangeCheckElimination ReassociateInvariants ReduceBulkZeroing ReduceFieldZeroing RewriteBytecodes "
    "RewriteFrequentPairs SegmentedCodeCache SplitIfBlocks SuperWordLoopUnrollAnalysis SuperWordReductions "
    "TieredCompilation TimeLinearScan TrapBasedNullChecks TrapBasedRangeChecks TrustFinalNonStaticFields UseAES "
    "UseAESCTRIntrinsics UseAESIntrinsics UseAddressNop UseBASE64Intrinsics UseBMI1Instructions UseBMI2Instructions "
    "UseBimorphicInlining UseCLMUL UseCMoveUnconditionally UseCodeAging UseCodeCacheFlushing "
    "UseCountLeadingZerosInstruction UseCountTrailingZerosInstruction UseCountedLoopSafepoints UseCounterDecay "
    "UseDivMod UseDynamicNumberOfCompilerThreads UseFMA UseFPUForSpilling UseFastStosb UseInlineCaches UseInterpreter "
    "UseJVMCICompiler UseJumpTables UseLoopCounter UseLoopInvariantCodeMotion UseLoopPredicate UseNewLongLShift "
    "UseOnlyInlinedBimorphic UseOptoBiasInlining UsePopCountInstruction UseProfiledLoopPredicate UseRTMDeopt "
    "UseRTMLocking UseSHA UseSSE42Intrinsics UseStoreImmI16 UseSubwordForMaxVector UseSuperWord UseTypeProfile "
    "UseTypeSpeculation UseUnalignedLoadStores UseVectorCmov UseXMMForArrayCopy UseXMMForObjInit UseXmmI2D UseXmmI2F "
    "UseXmmLoadAndClearUpper UseXmmRegToRegMoveAll "
    // Class archives
    "DynamicDumpSharedSpaces IgnoreEmptyClassPaths PrintSharedDictionary RecordDynamicDumpInfo RequireSharedSpaces "
    "UseSharedSpaces VerifySharedSpaces "
    // Runtime
    "AdjustStackSizeForTLS AllowRedefinitionToAddDeleteMethods AlwaysActAsServerClassMachine CheckJNICalls "
    "CompactStrings DTraceAllocProbes DTraceMethodProbes DTraceMonitorProbes DisplayVMOutputToStdout DontYieldALot "
    "EagerXrunInit EnableContended EnableDynamicAgentLoading ErrorFileToStderr ErrorFileToStdout ExecutingUnitTests "
    "ExtendedDTraceProbes ExtensiveErrorReports FilterSpuriousWakeups FlightRecorder ForceTimeHighResolution "
    "JavaMonitorsInStackTrace LoadExecStackDllInVMThread LogVMOutput NeverActAsServerClassMachine "
    "PerfAllowAtExitRegistration PerfBypassFileSystemCheck PreferContainerQuotaForCPUCount PrintExtendedThreadInfo "
    "PrintFlagsRanges PrintNMTStatistics PrintStringTableStatistics RestrictContended RestrictReservedStack "
    "SafepointTimeout StartAttachListener SuppressFatalErrorMessage ThreadPriorityVerbose UnlockDiagnosticVMOptions "
    "UnlockExperimentalVMOptions UseBiasedLocking UseContainerCpuShares UseEmptySlotsInSupers UseFastJNIAccessors "
    "UseFastUnorderedTimeStamps UseHeavyMonitors UseLinuxPosixThreadCPUClocks UseNotificationThread UseOprofile "
    "UseThreadPriorities";

/// Given as -XX:Name=number.
inline constexpr std::string_view kIdleNumbers =
    // Collectors and memory
    "AdaptiveSizeDecrementScaleFactor AdaptiveSizeMajorGCDecayTimeScale AdaptiveSizePolicyCollectionCostMargin "
    "AdaptiveSizePolicyInitializingSteps AdaptiveSizePolicyOutputInterval AdaptiveSizePolicyWeight "
    "AdaptiveSizeThroughPutPolicy AdaptiveTimeWeight BaseFootPrintEstimate ConcGCThreads G1ConcMarkStepDurationMillis "
    "G1ConcRSHotCardLimit G1ConcRSLogCacheSize G1ConcRefinementGreenZone G1ConcRefinementRedZone "
    "G1ConcRefinementServiceIntervalMillis G1ConcRefinementThreads G1ConcRefinementThresholdStep "
    "G1ConcRefinementYellowZone G1ConfidencePercent G1HeapRegionSize G1HeapWastePercent G1MaxNewSizePercent "
    "G1MixedGCCountTarget G1MixedGCLiveThresholdPercent G1NewSizePercent G1OldCSetRegionThresholdPercent "
    "G1PeriodicGCInterval G1PeriodicGCSystemLoadThreshold G1RSetRegionEntries G1RSetSparseRegionEntries "
    "G1RSetUpdatingPauseTimePercent G1RefProcDrainInterval G1ReservePercent G1SATBBufferEnqueueingThresholdPercent "
    "G1SATBBufferSize G1SummarizeRSetStatsPeriod G1UpdateBufferSize GCDrainStackTargetSize "
    "GCLockerEdenExpansionPercent GCLockerRetryAllocationCount GCPauseIntervalMillis GCTimeRatio HeapBaseMinAddress "
    "HeapFirstMaximumCompactionCount HeapMaximumCompactionInterval HeapSearchSteps HeapSizePerGCThread "
    "InitialSurvivorRatio InitialTenuringThreshold InitiatingHeapOccupancyPercent LargePageHeapSizeThreshold "
    "LargePageSizeInBytes MarkStackSize MarkStackSizeMax MarkSweepAlwaysCompactCount MarkSweepDeadRatio "
    "MaxGCMinorPauseMillis MaxGCPauseMillis MaxMetaspaceExpansion MaxMetaspaceFreeRatio MinHeapDeltaBytes MinHeapSize "
    "MinMetaspaceExpansion MinMetaspaceFreeRatio MinSurvivorRatio MinTLABSize NUMAChunkResizeWeight "
    "NUMAInterleaveGranularity NUMAPageScanRate NUMASpaceResizeRate NewSizeThreadIncrease ObjectAlignmentInBytes "
    "OldPLABSize PLABWeight ParGCArrayScanChunk ParallelGCBufferWastePct "
    "ParallelOldDeadWoodLimiterMean ParallelOldDeadWoodLimiterStdDev PausePadding PreTouchParallelChunkSize "
    "PrefetchCopyIntervalInBytes PrefetchFieldsAhead PrefetchScanIntervalInBytes ProcessDistributionStride "
    "PromotedPadding QueuedAllocationWarningCount RefDiscoveryPolicy ShenandoahGuaranteedGCInterval "
    "ShenandoahUncommitDelay SoftMaxHeapSize StringDeduplicationAgeThreshold SurvivorPadding TLABAllocationWeight "
    "TLABRefillWasteFraction TLABSize TLABWasteIncrement TLABWasteTargetPercent TargetPLABWastePct "
    "TenuredGenerationSizeIncrement TenuredGenerationSizeSupplement TenuredGenerationSizeSupplementDecay "
    "ThresholdTolerance YoungGenerationSizeIncrement YoungGenerationSizeSupplement YoungGenerationSizeSupplementDecay "
    "YoungPLABSize ZAllocationSpikeTolerance ZCollectionInterval ZFragmentationLimit ZMarkStackSpaceLimit "
    "ZUncommitDelay "
    // Compilers
    "AliasLevel AllocateInstancePrefetchLines AllocatePrefetchDistance AllocatePrefetchInstr AllocatePrefetchLines "
    "AllocatePrefetchStepSize AllocatePrefetchStyle ArrayCopyLoadStoreMaxElem BCEATraceLevel "
    "BlockLayoutMinDiamondPercentage C1InlineStackLimit C1MaxInlineLevel C1MaxInlineSize C1MaxRecursiveInlineLevel "
    "C1MaxTrivialSize CICompilerCount CodeCacheExpansionSize CompileThresholdScaling CompilerThreadPriority "
    "CompilerThreadStackSize ConditionalMoveLimit EliminateAllocationArraySizeLimit EscapeAnalysisTimeout "
    "IncreaseFirstTierCompileThresholdAt InitialCodeCacheSize InteriorEntryAlignment InterpreterProfilePercentage "
    "LiveNodeCountInliningCutoff LoopMaxUnroll LoopOptsCount LoopPercentProfileLimit LoopStripMiningIter "
    "LoopStripMiningIterShortLoop LoopUnrollLimit LoopUnrollMin MaxBCEAEstimateLevel MaxBCEAEstimateSize "
    "MaxInlineLevel MaxInlineSize MaxJumpTableSize MaxJumpTableSparseness MaxLabelRootDepth MaxLoopPad MaxNodeLimit "
    "MaxRecursiveInlineLevel MaxTrivialSize MaxVectorSize MinInliningThreshold MinJumpTableSize MultiArrayExpandLimit "
    "NmethodSweepActivity NodeLimitFudgeFactor NonNMethodCodeHeapSize NonProfiledCodeHeapSize "
    "NumberOfLoopInstrToAlign OnStackReplacePercentage OptoLoopAlignment PartialPeelNewPhiDelta PerBytecodeTrapLimit "
    "PerMethodTrapLimit ProfileMaturityPercentage ProfiledCodeHeapSize RTMRetryCount StartAggressiveSweepingAt "
    "SweeperThreshold Tier0BackedgeNotifyFreqLog Tier0InvokeNotifyFreqLog Tier0ProfilingStartPercentage "
    "Tier23InlineeNotifyFreqLog Tier2BackEdgeThreshold Tier2BackedgeNotifyFreqLog Tier2CompileThreshold "
    "Tier2InvokeNotifyFreqLog Tier3BackEdgeThreshold Tier3BackedgeNotifyFreqLog Tier3CompileThreshold Tier3DelayOff "
    "Tier3DelayOn Tier3InvocationThreshold Tier3InvokeNotifyFreqLog Tier3LoadFeedback Tier3MinInvocationThreshold "
    "Tier4BackEdgeThreshold Tier4CompileThreshold Tier4InvocationThreshold Tier4LoadFeedback "
    "Tier4MinInvocationThreshold TieredCompileTaskTimeout TieredRateUpdateMaxTime TieredRateUpdateMinTime "
    "TieredStopAtLevel TrackedInitializationLimit TypeProfileArgsLimit TypeProfileLevel "
    "TypeProfileMajorReceiverPercent TypeProfileParmsLimit TypeProfileWidth UseSSE ValueMapInitialSize "
    "ValueMapMaxLoopSize ValueSearchLimit "
    // Class archives
    "SharedBaseAddress SharedSymbolTableBucketSize "
    // Runtime
    "AsyncLogBufferSize BiasedLockingBulkRebiasThreshold BiasedLockingBulkRevokeThreshold BiasedLockingDecayTime "
    "BiasedLockingStartupDelay ContendedPaddingWidth ErrorLogTimeout GuaranteedSafepointInterval "
    "JavaPriority10_To_OSPriority JavaPriority1_To_OSPriority JavaPriority2_To_OSPriority JavaPriority3_To_OSPriority "
    "JavaPriority4_To_OSPriority JavaPriority5_To_OSPriority JavaPriority6_To_OSPriority JavaPriority7_To_OSPriority "
    "JavaPriority8_To_OSPriority JavaPriority9_To_OSPriority MaxJNILocalCapacity PerBytecodeRecompilationCutoff "
    "PerMethodRecompilationCutoff PerfDataMemorySize PerfDataSamplingInterval PerfMaxStringConstLength "
    "SafepointTimeoutDelay StackRedPages StackReservedPages StackShadowPages StackYellowPages StringTableSize "
    "SymbolTableSize ThreadPriorityPolicy TrimNativeHeapInterval UnguardOnExecutionViolation VMThreadPriority "
    "VMThreadStackSize";

/// Given as -XX:Name=text.
inline constexpr std::string_view kIdleTexts =
    // Collectors and memory
    "MetaspaceReclaimPolicy ShenandoahGCHeuristics ShenandoahGCMode "
    // Compilers
    "CompilationMode CompileCommand CompileCommandFile DisableIntrinsic InlineDataFile ReplayDataFile "
    // Class archives
    "ArchiveClassesAtExit DumpLoadedClassList ExtraSharedClassListFile SharedArchiveConfigFile SharedArchiveFile "
    "SharedClassListFile "
    // Runtime
    "FlightRecorderOptions LogFile NativeMemoryTracking TraceJVMTI";

}  // namespace siphon::launch

#pragma once

// The one table of -XX: flags. A row is (type, name, default, minimum, maximum, help), and is read as `flags.Name`.
// Types: Bool, Int, Size (takes k, m and g), Percent (a double) and Text. A size of 0 is chosen at start.

// clang-format off
#define SIPHON_FLAGS(X)                                                                                                \
  /* Heap */                                                                                                           \
  X(Size, InitialHeapSize, 0, 0, kNoLimit, "Committed heap at start, and its floor (-Xms)")                            \
  X(Size, MaxHeapSize, 0, 0, kNoLimit, "Ceiling of the heap (-Xmx)")                                                   \
  X(Size, NewSize, 0, 0, kNoLimit, "Floor of the young generation (-Xmn)")                                             \
  X(Size, MaxNewSize, 0, 0, kNoLimit, "Ceiling of the young generation (-Xmn)")                                        \
  X(Size, OldSize, 0, 0, kNoLimit, "Floor of the old generation")                                                      \
  X(Int, NewRatio, 2, 1, kNoLimit, "Old generation to young generation")                                               \
  X(Int, SurvivorRatio, 8, 1, kNoLimit, "Eden to one survivor space")                                                  \
  X(Int, MaxTenuringThreshold, 15, 0, 16, "Young collections that an object survives before it is promoted")           \
  X(Int, TargetSurvivorRatio, 50, 0, 100, "Share of a survivor space above which objects are promoted early")          \
  X(Size, PretenureSizeThreshold, 0, 0, kNoLimit, "Objects of this size or more are allocated in old; 0 is off")       \
  X(Int, MinHeapFreeRatio, 40, 0, 100, "Old grows until this share of it is free after a full collection")             \
  X(Int, MaxHeapFreeRatio, 70, 0, 100, "Old shrinks if more than this share of it is free after a full collection")    \
  X(Percent, MaxRAMPercentage, 25, 0, 100, "Default ceiling of the heap, as a share of memory")                        \
  X(Percent, MinRAMPercentage, 50, 0, 100, "The same on a machine with under 250 MB")                                  \
  X(Percent, InitialRAMPercentage, 0, 0, 100, "Default floor of the heap, as a share of memory")                       \
  X(Size, MaxRAM, 0, 0, kNoLimit, "The memory that those shares are taken of")                                         \
  X(Size, ErgoHeapSizeLimit, 0, 0, kNoLimit, "The most that the default ceiling of the heap may be; 0 is off")         \
  X(Bool, HandlePromotionFailure, true, 0, 1, "Risk a young collection if past promotions would fit in old")           \
  X(Int, SoftRefLRUPolicyMSPerMB, 1000, 0, 1 << 30, "Milliseconds that an unused soft reference lasts per free MB")    \
  X(Bool, DisableExplicitGC, false, 0, 1, "Ignore System.gc()")                                                        \
  X(Bool, UseGCOverheadLimit, true, 0, 1, "Throw OutOfMemoryError after five futile full collections in a row")        \
  X(Int, GCTimeLimit, 98, 0, 100, "A futile collection takes at least this share of the time")                         \
  X(Int, GCHeapFreeLimit, 2, 0, 100, "A futile collection leaves less than this share of the heap free")               \
  X(Int, IdleMemoryDelay, 5000, 0, 1 << 30, "Quiet milliseconds after which free memory is given back; 0 is never")    \
  X(Int, ParallelGCThreads, 0, 0, 1024, "The most threads that share a collection; 0 goes by the processors")          \
  X(Bool, PrintGC, false, 0, 1, "Log as -Xlog:gc does")                                                                \
  X(Bool, PrintGCDetails, false, 0, 1, "Log as -Xlog:gc* does, to the file of -Xloggc if there is one")                \
  X(Int, CollectEvery, 0, 0, kNoLimit, "Stress: collect at every Nth allocation")                                      \
  X(Bool, StressGCThreads, false, 0, 1, "Stress: share even the smallest collection among ParallelGCThreads")          \
  X(Bool, VerifyHeap, false, 0, 1, "Check every reference before and after each collection")                           \
                                                                                                                       \
  /* Classes */                                                                                                        \
  X(Size, MetaspaceSize, 21 << 20, 0, kNoLimit, "Metadata size at which dead classes are first looked for")            \
  X(Size, MaxMetaspaceSize, kNoLimit, 0, kNoLimit, "Ceiling of class metadata")                                        \
  X(Size, CompressedClassSpaceSize, 1 << 30, 1 << 20, 3LL << 30, "Ceiling of class structures")                        \
  X(Bool, ClassUnloading, true, 0, 1, "Unload dead classes (-Xnoclassgc)")                                             \
  X(Bool, BytecodeVerificationRemote, true, 0, 1, "Verify all but boot classes")                                       \
  X(Bool, BytecodeVerificationLocal, false, 0, 1, "Verify boot classes")                                               \
                                                                                                                       \
  /* Runtime */                                                                                                        \
  X(Int, ThreadStackSize, 1024, 0, 1 << 20, "Stack of a Java thread, in KB (-Xss)")                                    \
  X(Bool, OmitStackTraceInFastThrow, false, 0, 1, "Let failed checks in compiled code throw a shared, empty exception") \
  X(Bool, StackTraceInThrowable, true, 0, 1, "Give exceptions a stack trace")                                          \
  X(Int, MaxJavaStackTraceDepth, 1024, 0, 1 << 30, "Frames kept in an exception's stack trace; 0 is all")              \
  X(Bool, ShowCodeDetailsInExceptionMessages, true, 0, 1, "Say what was null in a NullPointerException")               \
  X(Size, MaxDirectMemorySize, 0, 0, kNoLimit, "Ceiling of direct byte buffers; by default that of the heap")          \
  X(Int, AutoBoxCacheMax, 127, 0, INT32_MAX, "The largest int that Integer.valueOf caches")                            \
  X(Bool, MaxFDLimit, true, 0, 1, "Raise the limit on open files as far as allowed")                                   \
  X(Bool, UseContainerSupport, true, 0, 1, "Respect the memory and processor limits of control groups")                \
  X(Int, ActiveProcessorCount, -1, -1, 1 << 20, "Processors to assume, in place of those found")                       \
  X(Bool, IgnoreUnrecognizedVMOptions, false, 0, 1, "Pass over unknown options")                                       \
  X(Bool, PrintFlagsFinal, false, 0, 1, "Print the value of every flag at start")                                      \
  X(Bool, PrintFlagsInitial, false, 0, 1, "Print the default of every flag, and exit")                                 \
  X(Bool, PrintCommandLineFlags, false, 0, 1, "Print the flags that were set or chosen at start")                      \
  X(Bool, PrintVMOptions, false, 0, 1, "Print each -XX: option")                                                       \
  X(Bool, PrintWarnings, true, 0, 1, "Print warnings about options")                                                   \
  X(Bool, DisplayVMOutputToStderr, false, 0, 1, "Print flags, thread dumps and failures to start on standard error")   \
  X(Text, ErrorFile, "hs_err_pid%p.log", 0, 0, "The file for a crash report; %p is the pid")                           \
  X(Text, OnError, "", 0, 0, "Shell commands to run after a crash report; %p is the pid")                              \
  X(Bool, CreateCoredumpOnCrash, true, 0, 1, "End a crash with SIGABRT, in place of status 1")                         \
  X(Bool, LinkKnownCallSites, true, 0, 1, "Link lambdas, concatenation and record methods without the library")        \
  X(Bool, ReduceSignalUsage, false, 0, 1, "Leave HUP, INT, TERM and QUIT alone (-Xrs)")                                \
                                                                                                                       \
  /* Agent */                                                                                                          \
  X(Bool, UsePerfData, true, 0, 1, "Keep the counters that jps and jstat read")                                        \
  X(Bool, PerfDisableSharedMem, false, 0, 1, "Keep those counters in memory, with no file in /tmp")                    \
  X(Bool, DisableAttachMechanism, false, 0, 1, "Refuse jmap, jcmd and other tools that attach")                        \
  X(Bool, ManagementServer, false, 0, 1, "Start the JMX agent, as any -Dcom.sun.management option does")               \
  X(Bool, PrintConcurrentLocks, false, 0, 1, "Show java.util.concurrent locks in the thread dump of SIGQUIT")          \
  X(Bool, PrintClassHistogram, false, 0, 1, "Add a class histogram to the thread dump of SIGQUIT")                     \
  X(Bool, HeapDumpOnOutOfMemoryError, false, 0, 1, "Dump the heap at the first OutOfMemoryError")                      \
  X(Text, HeapDumpPath, "", 0, 0, "File or folder for that dump; by default java_pidPID.hprof")                        \
  X(Int, HeapDumpGzipLevel, 0, 0, 9, "Compress that dump with gzip; 0 is off")                                         \
  X(Text, OnOutOfMemoryError, "", 0, 0, "Shell commands to run at the first OutOfMemoryError; %p is the pid")          \
  X(Bool, CrashOnOutOfMemoryError, false, 0, 1, "Abort with a crash report at the first OutOfMemoryError")             \
  X(Bool, ExitOnOutOfMemoryError, false, 0, 1, "Exit with status 3 at the first OutOfMemoryError")                     \
                                                                                                                       \
  /* Start-up */                                                                                                       \
  X(Bool, UseApplicationCache, true, 0, 1, "Keep compiled code and verified classes from one run to the next")         \
  X(Size, UserCacheSize, 256 << 20, 0, kNoLimit, "Ceiling of all files in $XDG_CACHE_HOME/siphon")                     \
  X(Int, CachedCodeLifetime, 30, 0, 1 << 30, "The most seconds of CPU time before cached code is compiled afresh")     \
  X(Bool, TrainImage, false, 0, 1, "For the build: add the code of this run to the JDK image")                         \
                                                                                                                       \
  /* Compiler. Cached code is kept apart by the values of all flags from here on. */                                   \
  X(Bool, UseCompiler, true, 0, 1, "Compile hot methods (-Xint turns it off)")                                         \
  X(Bool, CompileAtFirstCall, false, 0, 1, "Compile each method before it first runs (-Xcomp)")                        \
  X(Bool, BackgroundCompilation, true, 0, 1, "Let a thread go on while its method is compiled (-Xbatch turns it off)") \
  X(Int, CompileThreshold, 500, 0, 1 << 24, "Calls after which a method is compiled")                                  \
  X(Int, FreqInlineSize, 325, 0, 1 << 16, "Bytecodes of the largest method that is inlined at a hot call")             \
  X(Int, InlineSmallCode, 3000, 0, 1 << 24, "A method whose compiled code has more bytes is not inlined")              \
  X(Int, InlineNodeBudget, 4000, 1, 1 << 16, "IR nodes after which only small methods are inlined")                    \
  X(Int, UseAVX, 3, 0, 3, "Below 3, vector loops do without AVX-512, and ciphers without VAES")                        \
  X(Bool, UseOnStackReplacement, true, 0, 1, "Move a running loop into compiled code")                                 \
  X(Size, ReservedCodeCacheSize, 240 << 20, 2 << 20, 2LL << 30, "Ceiling of generated code; 512 MB at most is used")   \
  X(Bool, PrintCompilation, false, 0, 1, "Print a line for each compilation, trap and invalidation")                   \
  X(Text, PrintIR, "", 0, 0, "Print the IR after these passes: names with commas between, or all")                     \
  X(Bool, PrintAssembly, false, 0, 1, "Print the machine code of each compilation")                                    \
  X(Bool, VerifyIR, false, 0, 1, "Check the IR after each pass")                                                       \
  X(Text, DisablePasses, "", 0, 0, "Skip these passes, or inlining or intrinsics: names with commas between")          \
  X(Text, CompileOnly, "", 0, 0, "Compile only the methods whose names contain one of these texts")                    \
  X(Int, CompileLimit, kNoLimit, 0, kNoLimit, "Bisection: stop compiling after this many compilations")                \
  X(Int, DeoptimizeEvery, 0, 0, 1 << 30, "Stress: leave compiled code at every Nth block that it runs")                \
  X(Bool, WritePerfMap, false, 0, 1, "Name generated code for perf, in /tmp/perf-PID.map")
// clang-format on

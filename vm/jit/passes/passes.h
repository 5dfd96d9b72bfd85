#pragma once

#include "vm/jit/ir/graph.h"

// Each pass takes and leaves an analysed graph, and returns whether it changed anything.
namespace siphon::jit {

/// Replaces the phis that merge only one value with itself.
bool removeRedundantPhis(Graph& graph);
/// Writes the graph again through a Writer, which now knows what each loop writes. Folds branches and merges blocks.
bool simplify(Graph& graph);
/// Replaces a loop of a few iterations by copies of its body.
bool flattenLoops(Graph& graph);
/// Leads the ways into a merge past a test that follows it, where they settle its outcome.
bool threadJumps(Graph& graph);
/// Drops what nothing needs, and counts the uses of the rest.
bool removeDeadCode(Graph& graph);
/// Keeps the fields of objects that never leave the method in values, and their locks only in frame states.
bool removeAllocations(Graph& graph);
/// For removeAllocations(), which must follow: turns phis of objects into phis of their fields.
bool splitMergedObjects(Graph& graph);
/// Keeps a lock that would be taken again at once.
bool coarsenLocks(Graph& graph);
/// Moves what no iteration changes ahead of its loop, checks too, and turns the range checks of a counted loop into
/// checks of its bounds. A short loop loses its poll.
bool optimizeLoops(Graph& graph);
/// Makes counted loops of those that walk memory with a long.
bool narrowCounters(Graph& graph);
/// Makes counted loops of those that have a LoopEnding.
bool rotateLoops(Graph& graph);
/// Computes the results of loops that only add up invariant values.
bool removeEmptyLoops(Graph& graph);
/// Makes a version of a loop for each way of a branch that all its iterations take alike.
bool unswitchLoops(Graph& graph);
/// Turns small, unpredictable branches into selects.
bool convertBranches(Graph& graph);
inline constexpr float kMinTripsForVectors = 12;
/// Gives simple counted loops over arrays a VectorLoop that does most of their iterations.
bool vectorizeLoops(Graph& graph);
/// Has small counted loops do several iterations for each test.
bool unrollLoops(Graph& graph);
/// Checks only the lowest and the highest of a block's indices that lie a constant apart.
bool mergeRangeChecks(Graph& graph);
/// Each makes one access of those to the bytes of a number in an array.
bool mergeByteLoads(Graph& graph);
bool mergeByteStores(Graph& graph);
/// Has one division give both the quotient and the remainder.
bool shareDivisions(Graph& graph);
/// Drops the stores to fields that are overwritten unseen.
bool removeDeadStores(Graph& graph);
/// Leaves it to the last of several fences in a row to order stores before loads.
bool mergeFences(Graph& graph);
/// Finds the stores of references that need no card mark.
bool removeBarriers(Graph& graph);
/// Tells the allocation of a primitive array how many elements the copy that follows it fills.
bool skipZeroing(Graph& graph);
/// Leaves to deoptimisation the additions of a constant that only frame states need.
bool deferOffsets(Graph& graph);
/// Moves a value to the colder block that alone needs it.
bool sinkValues(Graph& graph);
/// Has a chain of integer additions, or of like operations on bits, take its operands as they become ready. Needs the
/// use counts.
bool reorderChains(Graph& graph);
/// Orders the blocks as they will be in the code: likely successors next, loops in one piece, cold blocks last.
/// Dominators still come first, but the order is no longer a reverse post-order.
bool layOutBlocks(Graph& graph);

}  // namespace siphon::jit

// Reading the fields is kept apart from arithmetic, so that the result has the same bits whether they came from a
// workgroup's patch or from the grid. The importer binds `grid`.

#import maxwell/nodal/nodes
#if QUADRATIC
#import particles/gather_quadratic
#else
#if HAS_Z
#import particles/gather_space
#else
#import particles/gather_flat
#endif
#endif

// The fields that a particle feels, interpolated linearly from their own places on the Yee cell (cloud-in-cell).
// Each layout of the fields supplies fields_at.

#import particles/particle
#if TILED
#import particles/gather_tiled
#else
#import particles/gather_nodal
#endif

struct Fields {
    e: vec3f,
    b: vec3f,
}

// The fields times q dt / 2m.
fn kicks_of(fields: Fields) -> Fields {
    return Fields(population.kick * fields.e, population.kick * (fields.b + population.background_b.xyz));
}

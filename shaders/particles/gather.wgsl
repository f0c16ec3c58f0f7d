// The fields that a particle feels, interpolated linearly from their own places on the Yee cell (cloud-in-cell).
// Each layout of the fields supplies fields_at.

#import particles/particle
#if EXTERNAL
#import particles/external
#endif
#if TILED
#import particles/gather_tiled
#else
#import particles/gather_nodal
#endif

struct Fields {
    e: vec3f,
    b: vec3f,
}

// The grid's fields with the applied ones added.
fn whole_fields(particle: Particle, fields: Fields) -> Fields {
#if EXTERNAL
    let applied = external_at(location_of(particle));
    return Fields(fields.e + applied[0], fields.b + applied[1] + population.background_b.xyz);
#else
    return Fields(fields.e, fields.b + population.background_b.xyz);
#endif
}

// The same times q dt / 2m.
fn kicks_of(particle: Particle, fields: Fields) -> Fields {
    let whole = whole_fields(particle, fields);
    return Fields(population.kick * whole.e, population.kick * whole.b);
}

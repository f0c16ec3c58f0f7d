// Reads the species' 64-bit tallies.

#import maxwell/nodal/mesh

@group(1) @binding(4) var<storage, read> scales: array<Scale>;

const TALLY_ROWS = SPECIES * COPIES * COMPONENTS;

fn tally(species: i32, component: i32, index: i32) -> f32 {
    let first = (species * COPIES * COMPONENTS + component) * node_total() + index;
    var sum = tallies[first];
    // Not a loop, which would wait for each copy in turn. Added as integers, so either may take any particle.
    const_assert COPIES <= 2;
    if COPIES == 2 {
        let second = tallies[first + COMPONENTS * node_total()];
        sum += second + vec2u(0u, u32(sum.x + second.x < sum.x));
    }
    // The low word is read as signed, so that a small negative sum loses nothing.
    return f32(i32(sum.y + (sum.x >> 31u))) * 4294967296.0 + f32(i32(sum.x));
}

fn share_of(species: i32, index: i32) -> vec4f {
#if CHARGE
    return vec4f(0.0, 0.0, scales[species].stiffness, scales[species].charge) * tally(species, 0, index);
#else
    var counts = vec4f(tally(species, 0, index), tally(species, 1, index), tally(species, 2, index), 0.0);
#if FAINT
    counts /= scales[species].gains;
#endif
    return scales[species].charge * counts;
#endif
}

// The current density; or, from tallies of charge, the squared plasma frequency in z and the charge density in w.
fn tallied(index: i32) -> vec4f {
    var sum = vec4f(0.0);
    // One species needs no loop, so a small grid can ask for all its memory at once.
    if SPECIES == 1 {
        sum = share_of(0, index);
    } else {
        for (var species = 0; species < SPECIES; species++) {
            sum += share_of(species, index);
        }
    }
#if CHARGE
    return sum * mesh.tally_units.w;
#else
    return sum * mesh.tally_units;
#endif
}

// The importer binds `particles` and `transverse` for writing.

fn store_particle(slot: u32, particle: Particle) {
    particles[slot] = vec4u(particle.position.x, bitcast<vec3u>(particle.u));
#if HAS_Y
    transverse[(AXES - 1) * slot] = particle.position.y;
#endif
#if HAS_Z
    transverse[2u * slot + 1u] = particle.position.z;
#endif
}

// A particle's guiding centre. The importer binds `grid`.

#import particles/boris
#import particles/gather

struct Orbit {
    // Level in time with the position.
    u: vec3f,
    // From the particle to its guiding centre.
    inward: vec3f,
    // u⊥²/2B, in the frame that drifts at E × B/B².
    moment: f32,
}

fn orbit_of(particle: Particle) -> Orbit {
    let fields = whole_fields(particle, fields_at(particle.position));
    // This turn is half of the Boris push's own.
    let kicked = particle.u + population.kick * fields.e;
    let t = population.kick * fields.b * inverseSqrt(1.0 + dot(kicked, kicked));
    let along = t * dot(kicked, t) / max(dot(t, t), 1e-36);
    let secant = sqrt(1.0 + dot(t, t));
    let u = along + (kicked - along + cross(kicked, t)) / secant;
    let squared = dot(fields.b, fields.b);
    // Where E is the stronger, there is no frame in which it gyrates.
    if squared <= dot(fields.e, fields.e) || squared < 1e-30 || population.kick == 0.0 {
        return Orbit(u, vec3f(), 0.0);
    }
    let turning = cross(u - sqrt(1.0 + dot(u, u)) * cross(fields.e, fields.b) / squared, fields.b);
    let inward = turning / squared * (secant * 0.5 * population.time_step / population.kick);
    return Orbit(u, inward, 0.5 * dot(turning, turning) / squared * inverseSqrt(squared));
}

// One Stockham pass of a Fourier transform. A workgroup fills its memory with whole lines and transforms them there.

#import common/dispatch
#import ops/butterflies

@group(0) @binding(0) var<uniform> stage: Stage;
@group(1) @binding(0) var<storage, read> roots: array<vec2f>;
@group(1) @binding(1) var<storage, read_write> output: array<vec2f>;
#if !IN_PLACE
@group(1) @binding(2) var<storage, read> input: array<vec2f>;
#endif

// The root of unity that is `turn` / 2^bits of the way round.
fn root(turn: u32, bits: u32) -> vec2f {
    return roots[turn << (stage.root_bits - bits)] * vec2f(1.0, stage.sign);
}

// The line and the element that an invocation moves, chosen so that neighbours touch neighbouring addresses.
fn line_and_element(n: u32, stride: u32) -> vec2u {
    let line_bits = TILE_BITS - stage.bits;
    if stride == 1u {
        return vec2u(n >> stage.bits, n & ((1u << stage.bits) - 1u));
    }
    return vec2u(n & ((1u << line_bits) - 1u), n >> line_bits);
}

fn address(line: u32, element: u32, stride: u32) -> u32 {
    return (((line / stride) << stage.bits) + element) * stride + line % stride;
}

@compute @workgroup_size(FFT_GROUP)
fn transform(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let first_line = flat_group(group, groups) << (TILE_BITS - stage.bits);
    for (var n = invocation; n < (1u << TILE_BITS); n += FFT_GROUP) {
        let own = line_and_element(n, stage.input_stride);
        let line = first_line + own.x;
        var value = vec2f(0.0);
        if line < stage.lines {
#if IN_PLACE
            value = output[address(line, own.y, stage.input_stride)];
#else
            let twiddle = root(own.y * (line % stage.output_stride / stage.axis_stride), stage.axis_bits);
            value = times(input[address(line, own.y, stage.input_stride)], twiddle);
#endif
        }
        tile[scrambled(own.x, own.y, stage.bits)] = value;
    }
    transform_tile(stage.bits, stage.root_bits, stage.sign, invocation);
    for (var n = invocation; n < (1u << TILE_BITS); n += FFT_GROUP) {
        let own = line_and_element(n, stage.output_stride);
        if first_line + own.x < stage.lines {
            output[address(first_line + own.x, own.y, stage.output_stride)] = tile[(own.x << stage.bits) + own.y];
        }
    }
}

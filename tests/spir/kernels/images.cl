// Images and samplers, which the translator knows only by the names of their types.

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

static float4 fetch(read_only image2d_t from, sampler_t sampler, int2 at) {
    return read_imagef(from, sampler, at);
}

kernel void blend(read_only image2d_t from, write_only image2d_t to, sampler_t sampler) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x < get_image_width(from))
        write_imagef(to, at, fetch(from, sampler, at) + fetch(from, nearest, at.yx));
}

kernel void shapes(read_only image1d_t line, read_only image1d_buffer_t buffer,
                   read_only image2d_array_t layers, read_only image3d_t volume, global int4 *out) {
    out[0] = read_imagei(line, nearest, 0) + read_imagei(buffer, 1);
    out[1] = read_imagei(layers, nearest, (int4)(1)) + read_imagei(volume, nearest, (int4)(2));
}

// No built-in says what this parameter is.
kernel void untouched(write_only image1d_array_t image, global int *out) {
    out[0] = 1;
}

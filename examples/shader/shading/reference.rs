//! The shader in Rust, one point at a time.

use super::scene::{Image, LAYERS, Scene};

pub fn render(scene: &Scene, width: usize) -> Image {
    let mut image = Image::blank(scene, width);
    for (number, point) in scene.points.iter().enumerate() {
        let Some(point) = point else { continue };
        let mut color = scene.palette[point.texel] * scene.gain;
        if point.material.to_bytes().starts_with(b"m") {
            color += scene.lights[point.light];
        }
        while color > 1.0 {
            color *= 0.5;
        }
        if point.layer < LAYERS {
            image.sums[point.layer * width + number % width] += color;
            image.latest[point.layer] = color;
        }
        image.colors[number] = color;
    }
    image
}

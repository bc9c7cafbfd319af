//! What the shader reads and what it writes.

use std::ffi::CStr;

pub const LAYERS: usize = 3;

pub struct Scene {
    pub gain: f32,
    pub palette: Vec<f32>,
    pub lights: Vec<f32>,
    /// `None` is a point that is not shaded.
    pub points: Vec<Option<Point>>,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub texel: usize,
    pub light: usize,
    /// [`LAYERS`] for a point that is in none.
    pub layer: usize,
    pub material: &'static CStr,
}

#[derive(Debug, PartialEq)]
pub struct Image {
    /// One for each point.
    pub colors: Vec<f32>,
    /// Varying: for each layer, a sum for each lane.
    pub sums: Vec<f32>,
    /// Uniform: for each layer, the colour of its last point.
    pub latest: Vec<f32>,
}

impl Scene {
    /// About a quarter of the points are not shaded.
    pub fn random(points: usize, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let palette: Vec<_> = (0..32).map(|_| random.f32()).collect();
        let lights: Vec<_> = (0..5).map(|_| random.f32()).collect();
        let point = |_| {
            (random.u8(..4) > 0).then(|| Point {
                texel: random.usize(..palette.len()),
                light: random.usize(..lights.len()),
                layer: random.usize(..=LAYERS),
                material: [c"metal", c"wood", c"glass"][random.usize(..3)],
            })
        };
        let points = (0..points).map(point).collect();
        Self { gain: 6.5, palette, lights, points }
    }
}

impl Image {
    /// The image before shading. No colour is negative afterwards, so a stray write shows.
    pub fn blank(scene: &Scene, width: usize) -> Self {
        Self {
            colors: vec![-1.0; scene.points.len()],
            sums: vec![0.0; LAYERS * width],
            latest: vec![-1.0; LAYERS],
        }
    }
}

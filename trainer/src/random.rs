//! A linear congruential generator with a fixed seed, so that the same logs give the same weights.

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % end
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f32 {
        const STEPS: usize = 1 << 16;
        self.below(STEPS) as f32 / STEPS as f32
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.below(index + 1));
        }
    }
}

//! Points of y² + y = x³ + x + b: their group law and the subgroup check.

use crate::{
    abelian::Abelian,
    curves::binary_curve::BinaryCurve,
    field::{
        Field, from_hex,
        gf::{Gf, by_doubling},
    },
    pairing::Point,
    secret::Mask,
};

/// A finite point.
#[derive(Clone, Copy)]
pub struct Affine<C: BinaryCurve> {
    pub(crate) x: Gf<C>,
    pub(crate) y: Gf<C>,
}

impl<C: BinaryCurve> Affine<C> {
    fn right_side(x: Gf<C>) -> Gf<C> {
        x.square() * x + x + Gf::from_word(C::B.into())
    }

    fn with_x(x: Gf<C>, odd: Mask) -> Option<Self> {
        let y = Self::right_side(x).half_trace();
        Self::new(x, y + Gf::from_word((u64::from(y.lowest_bit()) ^ odd.select(1, 0)).into()))
    }
}

impl<C: BinaryCurve> Point for Affine<C> {
    const DEGREE: usize = 1;
    type Coordinate = Gf<C>;
    type Projective = Projective<C>;

    fn generator() -> Self {
        Self::with_x(from_hex(C::GENERATOR), Mask::from_bit(0)).expect("a constant")
    }

    fn new(x: Gf<C>, y: Gf<C>) -> Option<Self> {
        (y.square() + y).equals(&Self::right_side(x)).reveal().then_some(Self { x, y })
    }

    fn xy(&self) -> [Gf<C>; 2] {
        [self.x, self.y]
    }

    fn sign(&self) -> Mask {
        Mask::from_bit(self.y.lowest_bit().into())
    }

    fn decompress(points: &[(Gf<C>, Mask)]) -> Vec<Option<Self>> {
        points.iter().map(|&(x, odd)| Self::with_x(x, odd)).collect()
    }

    fn lift(seed: u64) -> Option<Self> {
        // The power spreads the seed over all m bits.
        Self::with_x(Gf::from_word(seed.into()).square_times(16), Mask::from_bit(0))
    }

    fn neg(&self) -> Self {
        Self { x: self.x, y: self.y + Gf::ONE }
    }

    fn to_projective(self) -> Projective<C> {
        Projective([self.x, self.y, Gf::ONE])
    }

    fn from_projective(point: &Projective<C>) -> Option<Self> {
        let [x, y, z] = point.0;
        let inverse = z.invert();
        (!point.is_identity().reveal()).then(|| Self { x: x * inverse, y: y * inverse })
    }

    /// The cofactor counts the points over GF(2), so the subgroup is the kernel of the trace: the
    /// sum of a point's m Frobenius images. Term k of the sequence below sums the first k.
    fn in_subgroup(points: &[Self]) -> Vec<bool> {
        if C::COFACTOR == 1 {
            return vec![true; points.len()];
        }
        let points: Vec<_> = points.iter().map(|point| point.to_projective()).collect();
        let add_images = |base: &[Projective<C>], sums: &[Projective<C>], k| {
            let mut images: Vec<_> = sums.iter().map(|sum| sum.0).collect();
            Gf::square_all(images.as_flattened_mut(), k);
            base.iter().zip(images).map(|(a, b)| a.add(&Projective(b))).collect::<Vec<_>>()
        };
        let double = |sums: Vec<_>, k| add_images(&sums, &sums, k);
        let traces =
            by_doubling(points.clone(), C::M, double, |sums| add_images(&points, &sums, 1));
        traces.iter().map(|trace| trace.is_identity().reveal()).collect()
    }
}

/// [X, Y, Z] stands for (X/Z, Y/Z), and for infinity where Z is 0.
#[derive(Clone, Copy)]
pub struct Projective<C: BinaryCurve>([Gf<C>; 3]);

impl<C: BinaryCurve> Projective<C> {
    fn is_identity(&self) -> Mask {
        self.0[2].is_zero()
    }
}

impl<C: BinaryCurve> Abelian for Projective<C> {
    const IDENTITY: Self = Self([Gf::ZERO, Gf::ONE, Gf::ZERO]);

    fn add(&self, other: &Self) -> Self {
        let ([x1, y1, z1], [x2, y2, z2]) = (self.0, other.0);
        let (x, y, z) = (x1 * z2, y1 * z2, z1 * z2);
        let (rise, run) = (y + y2 * z1, x + x2 * z1);
        let run2 = run.square();
        let run3 = run2 * run;
        let (d, z3) = (rise.square() * z + run3, run3 * z);
        let chord = Self([run * d, rise * (x * run2 + d) + run3 * y + z3, z3]);
        let sum = Self::select(rise.is_zero() & run.is_zero(), &self.double(), &chord);
        Self::select(self.is_identity(), other, &Self::select(other.is_identity(), self, &sum))
    }

    /// (x, y) doubles to (x⁴ + 1, x⁴ + y⁴).
    fn double(&self) -> Self {
        let mut powers = self.0;
        Gf::square_all(&mut powers, 2);
        let [x, y, z] = powers;
        Self([x + z, x + y, z])
    }

    fn neg(&self) -> Self {
        let [x, y, z] = self.0;
        Self([x, y + z, z])
    }

    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self(std::array::from_fn(|i| Gf::select(mask, &if_true.0[i], &if_false.0[i])))
    }
}

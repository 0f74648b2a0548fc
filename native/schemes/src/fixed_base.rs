//! A point that is multiplied again and again.

use std::sync::{
    LazyLock, OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use pairingd_arithmetic::{
    multiples::{FixedBase, WORTH_A_TABLE},
    pairing::{Checked, PairingCurve},
};

use crate::{
    Scalar, bls,
    points::{self, GroupPoint},
};

/// The generator G of BLS12-381's first group.
pub static GENERATOR: LazyLock<Base<bls::G1>> = LazyLock::new(|| Base::new(points::generator()));

/// A point, and the table that it gets once its multiples so far would have paid for one.
pub struct Base<P> {
    point: Checked<P>,
    uses: AtomicUsize,
    table: OnceLock<FixedBase<P>>,
}

impl<P: GroupPoint> Base<P> {
    /// With no table yet.
    pub fn new(point: Checked<P>) -> Self {
        Self { point, uses: AtomicUsize::new(0), table: OnceLock::new() }
    }

    /// As [`points::multiples`].
    pub fn multiples<S: PairingCurve>(&self, scalars: &[Scalar<S>]) -> Vec<Checked<P>> {
        let count = scalars.len();
        if self.table.get().is_none() && self.uses.fetch_add(count, Relaxed) + count < WORTH_A_TABLE
        {
            return points::multiples(&self.point, scalars);
        }
        let table = self.table.get_or_init(|| self.point.point().fixed_base());
        let multipliers: Vec<_> = scalars.iter().map(Scalar::multiplier::<P>).collect();
        points::finite(table(&multipliers.iter().collect::<Vec<_>>()))
    }
}

//! Tests through the crate's public interface. Most are templates that run on every curve.

/// Makes a test on each curve out of each function of a `Curve`.
macro_rules! on_every_curve {
    ($($template:ident),+ $(,)?) => {$(
        mod $template {
            on_every_curve!(@tests $template: bls12_381 Bls12_381, bn254 Bn254, bn254a Bn254a,
                sm9 Sm9, ss1223 Ss1223, ss283 Ss283, ss163 Ss163);
        }
    )+};
    (@tests $template:ident: $($name:ident $curve:ident),+) => {$(
        #[test]
        fn $name() {
            super::$template(pairingd_arithmetic::Curve::$curve);
        }
    )+};
}

mod batches;
mod decoders;
mod fixtures;
mod groups;
mod hints;
mod kernels;
mod long_batches;
mod multiples;
mod vectors;
mod verifiers;

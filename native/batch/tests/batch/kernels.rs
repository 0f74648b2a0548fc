//! Every kernel against the portable one.
//!
//! A test cannot skip itself, so those of the kernels that a processor may lack are marked as
//! ignored. tests/test_kernels.py runs each kernel's, or reports them as skipped.

use pairingd_arithmetic::{Curve, Group, Kernel, selection};
use pairingd_batch::*;
use pairingd_encoding::{GtFormat, Options, PointFormat};

use crate::{
    batches,
    fixtures::*,
    long_batches::{affine_walks, combined_subgroup_check, merged_lines},
};

macro_rules! on_every_kernel {
    ($($template:ident),+ $(,)?) => {
        on_every_kernel!(@ ifma_model IfmaModel #[test] $($template)+);
        on_every_kernel!(@ avx2 Avx2 #[test] #[ignore = "needs AVX2"] $($template)+);
        on_every_kernel!(@ avx512f Avx512F #[test] #[ignore = "needs AVX-512F"] $($template)+);
        on_every_kernel!(@ avx512_ifma Avx512Ifma #[test] #[ignore = "needs IFMA"] $($template)+);
    };
    (@ $name:ident $kernel:ident #[test] $($template:ident)+) => {
        mod $name {
            $(#[test] fn $template() { super::$template(super::Kernel::$kernel) })+
        }
    };
    (@ $name:ident $kernel:ident #[test] #$ignore:tt $($template:ident)+) => {
        mod $name {
            $(#[test] #$ignore fn $template() { super::$template(super::Kernel::$kernel) })+
        }
    };
}
on_every_kernel!(
    known_answers,
    carry_corners,
    every_length_from_1_to_17,
    a_bad_or_infinite_point_in_each_lane,
    products_of_unequal_lengths,
    compressed_points_and_textbook_values,
    combined_checks,
    affine_walks,
    merged_lines,
    combined_subgroup_check,
);

fn distinct(curve: Curve, count: u64) -> Vec<Vec<Pair>> {
    (0..count).map(|seed| vec![pair(&g1(curve, seed), &g2(curve, seed))]).collect()
}

fn outcomes(kernel: Kernel, options: Options, items: &[Vec<Pair>]) -> Vec<Outcome> {
    kernel.scope(|| together(&context(options), items, Want::Value))
}

#[track_caller]
fn assert_agrees(kernel: Kernel, options: Options, items: &[Vec<Pair>]) {
    let expected = outcomes(Kernel::Portable, options, items);
    assert_eq!(outcomes(kernel, options, items), expected, "{}", options.curve);
}

fn known_answers(kernel: Kernel) {
    assert_eq!(selection::known_answers(kernel), Ok(()));
}

fn carry_corners(kernel: Kernel) {
    assert_eq!(selection::compare_at_corners(kernel), Ok(()));
}

fn every_length_from_1_to_17(kernel: Kernel) {
    for curve in prime_curves() {
        let (options, items) = (Options::new(curve), distinct(curve, 17));
        let expected = outcomes(Kernel::Portable, options, &items);
        assert!(expected.iter().all(Result::is_ok));
        for length in 1..=17 {
            assert_eq!(outcomes(kernel, options, &items[..length]), expected[..length], "{curve}");
        }
    }
}

/// Each kind of point takes each lane in turn, beside good ones.
fn a_bad_or_infinite_point_in_each_lane(kernel: Kernel) {
    for curve in prime_curves() {
        let (good, p, q) = (distinct(curve, kernel.lanes() as u64), g1(curve, 99), g2(curve, 99));
        let outsider = |group| samples::outside_subgroup(curve, group, 1);
        let mut odd = vec![
            vec![pair(&p, &outsider(Group::G2).unwrap())],
            vec![pair(&p, &infinity(curve, Group::G2))],
            vec![pair(&infinity(curve, Group::G1), &q)],
        ];
        odd.extend(outsider(Group::G1).map(|outsider| vec![pair(&outsider, &q)]));
        // A point of order 3, whose multiples meet the exceptional cases of the subgroup check.
        odd.extend(
            (curve == Curve::Bls12_381).then(|| vec![pair(&[&[0; 95][..], &[2]].concat(), &q)]),
        );
        let options = Options::new(curve);
        let right = outcomes(Kernel::Portable, options, &good);
        for item in odd {
            let wrong = outcomes(Kernel::Portable, options, std::slice::from_ref(&item)).remove(0);
            for lane in 0..good.len() {
                let (mut items, mut expected) = (good.clone(), right.clone());
                (items[lane], expected[lane]) = (item.clone(), wrong.clone());
                assert_eq!(outcomes(kernel, options, &items), expected, "{curve}, lane {lane}");
            }
        }
    }
}

/// The lanes are padded, and a point that occurs four times is prepared while the others are not.
fn products_of_unequal_lengths(kernel: Kernel) {
    for curve in prime_curves() {
        let own = |seed: u64| pair(&g1(curve, seed), &g2(curve, seed));
        let repeated = |seed: u64| pair(&g1(curve, seed), &g2(curve, 100 + seed % 9));
        let mut items: Vec<Vec<Pair>> =
            (0..11).map(|i| (0..=i % 4).map(|j| own(4 * i + j)).collect()).collect();
        items.push((50..70).map(own).collect());
        assert_agrees(kernel, Options::new(curve), &items);

        let cancelling = |i: u64| vec![own(i), repeated(i), negated(repeated(i)), negated(own(i))];
        let mut items: Vec<_> = (0..18).map(cancelling).collect();
        items[5].truncate(3);
        // Three checks are too few to be combined.
        let all = [items.concat(), items[..5].concat(), items[6..].concat()];
        let verdicts =
            kernel.scope(|| together(&context(Options::new(curve)), &all, Want::Verdict));
        assert_eq!(verdicts, [false, true, true].map(|holds| Ok(Answer::Verdict(holds))));
    }
}

fn compressed_points_and_textbook_values(kernel: Kernel) {
    for (curve, point_format) in [
        (Curve::Bls12_381, PointFormat::Standard),
        (Curve::Bn254, PointFormat::Gnark),
        (Curve::Sm9, PointFormat::Standard),
    ] {
        let compress = |group, seed| {
            let point = samples::point(curve, group, seed);
            let mut bytes = group::convert_point(
                curve,
                group,
                &point,
                PointFormat::Standard,
                point_format,
                true,
            )
            .unwrap();
            // About half of these are then on no point of the curve.
            *bytes.last_mut().unwrap() ^= u8::from(seed % 5 == group as u64);
            bytes
        };
        let items: Vec<_> = (0..19)
            .map(|seed| vec![pair(&compress(Group::G1, seed), &compress(Group::G2, seed))])
            .collect();
        assert_agrees(
            kernel,
            Options { point_format, gt_format: GtFormat::Textbook, ..Options::new(curve) },
            &items,
        );
    }
}

fn combined_checks(kernel: Kernel) {
    kernel.scope(|| {
        batches::combined_checks_find_every_false_one(Curve::Bn254);
        batches::checks_with_few_common_points_are_combined_too(Curve::Bls12_381);
        batches::parts_of_different_requests_keep_their_own_outcomes(Curve::Bn254a);
    });
}

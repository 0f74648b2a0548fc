//! The kernels on MULX, with ADCX and ADOX carrying two chains at once.
#![allow(unsafe_code)]

use std::arch::asm;

use super::montgomery::{Modulus, Montgomery};
use crate::field::limbs::Limbs;

/// Named only by `with_multiplier!`, after it has asked the processor.
pub struct Adx;

/// Adds rdx times the four limbs at `{a}` to five registers, of which the last is zero by the
/// time it is reached.
#[rustfmt::skip]
macro_rules! accumulate {
    ($t0:ident $t1:ident $t2:ident $t3:ident $t4:ident) => { concat!(
        accumulate!(0: $t0 $t1), accumulate!(8: $t1 $t2), accumulate!(16: $t2 $t3),
        accumulate!(24: $t3 $t4), "adc {", stringify!($t4), "}, 0\n",
    ) };
    ($offset:literal: $low:ident $high:ident) => { concat!(
        "mulx {high}, {low}, [{a} + ", $offset, "]\n",
        "adcx {", stringify!($low), "}, {low}\n",
        "adox {", stringify!($high), "}, {high}\n",
    ) };
}

/// Adds the multiple of p that clears `$t0`, which then takes the new top limb.
#[rustfmt::skip]
macro_rules! clear_limb {
    ($t0:ident $t1:ident $t2:ident $t3:ident) => { concat!(
        "mov rdx, {", stringify!($t0), "}\n",
        "imul rdx, [{a} + 32]\n",
        "xor {low:e}, {low:e}\n",
        accumulate!($t0 $t1 $t2 $t3 $t0),
    ) };
}

impl Montgomery for Adx {
    #[inline(always)]
    fn multiply(a: &Limbs<4>, b: &Limbs<4>) -> Limbs<8> {
        let mut t = [0; 8];
        // SAFETY: the processor has the instructions, and four limbs are read at each pointer.
        unsafe {
            asm!(
                "mov rdx, [{b}]",
                "mulx {t1}, {t0}, [{a}]",
                "mulx {t2}, {low}, [{a} + 8]", "add {t1}, {low}",
                "mulx {t3}, {low}, [{a} + 16]", "adc {t2}, {low}",
                "mulx {t4}, {low}, [{a} + 24]", "adc {t3}, {low}", "adc {t4}, 0",
                "mov rdx, [{b} + 8]", "xor {t5:e}, {t5:e}", accumulate!(t1 t2 t3 t4 t5),
                "mov rdx, [{b} + 16]", "xor {t6:e}, {t6:e}", accumulate!(t2 t3 t4 t5 t6),
                "mov rdx, [{b} + 24]", "xor {b:e}, {b:e}", accumulate!(t3 t4 t5 t6 b),
                a = in(reg) a, b = inout(reg) std::ptr::from_ref(b).expose_provenance() as u64 => t[7],
                t0 = out(reg) t[0], t1 = out(reg) t[1], t2 = out(reg) t[2], t3 = out(reg) t[3],
                t4 = out(reg) t[4], t5 = out(reg) t[5], t6 = out(reg) t[6],
                low = out(reg) _, high = out(reg) _, out("rdx") _,
                options(readonly, nostack),
            );
        }
        Limbs(t)
    }

    #[inline(always)]
    fn divide(Limbs(mut s): Limbs<4>, modulus: &Modulus) -> Limbs<4> {
        // SAFETY: the processor has the instructions, and the modulus's five limbs are read.
        unsafe {
            asm!(
                clear_limb!(s0 s1 s2 s3), clear_limb!(s1 s2 s3 s0),
                clear_limb!(s2 s3 s0 s1), clear_limb!(s3 s0 s1 s2),
                s0 = inout(reg) s[0], s1 = inout(reg) s[1], s2 = inout(reg) s[2], s3 = inout(reg) s[3],
                a = in(reg) modulus, low = out(reg) _, high = out(reg) _, out("rdx") _,
                options(readonly, nostack),
            );
        }
        Limbs(s)
    }

    #[inline(always)]
    fn divide_two(
        Limbs(mut s): Limbs<4>,
        Limbs(mut t): Limbs<4>,
        modulus: &Modulus,
    ) -> (Limbs<4>, Limbs<4>) {
        // SAFETY: as for `divide`.
        unsafe {
            asm!(
                clear_limb!(s0 s1 s2 s3), clear_limb!(t0 t1 t2 t3),
                clear_limb!(s1 s2 s3 s0), clear_limb!(t1 t2 t3 t0),
                clear_limb!(s2 s3 s0 s1), clear_limb!(t2 t3 t0 t1),
                clear_limb!(s3 s0 s1 s2), clear_limb!(t3 t0 t1 t2),
                s0 = inout(reg) s[0], s1 = inout(reg) s[1], s2 = inout(reg) s[2], s3 = inout(reg) s[3],
                t0 = inout(reg) t[0], t1 = inout(reg) t[1], t2 = inout(reg) t[2], t3 = inout(reg) t[3],
                a = in(reg) modulus, low = out(reg) _, high = out(reg) _, out("rdx") _,
                options(readonly, nostack),
            );
        }
        (Limbs(s), Limbs(t))
    }
}

//! Integers of a fixed number of 64-bit limbs, least significant first. Arithmetic wraps, so
//! the same operations serve signed values.

use num_bigint::BigUint;

use crate::secret::Mask;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Limbs<const N: usize>(pub [u64; N]);

impl<const N: usize> Limbs<N> {
    pub const ZERO: Self = Self([0; N]);

    /// From lower-case hex of exactly 16 digits a limb.
    pub const fn from_hex(hex: &str) -> Self {
        assert!(hex.len() == 16 * N);
        let (mut limbs, mut i) = ([0; N], 0);
        while i < hex.len() {
            let digit = (hex.as_bytes()[i] as char).to_digit(16).expect("a hex digit");
            limbs[N - 1 - i / 16] = limbs[N - 1 - i / 16] << 4 | digit as u64;
            i += 1;
        }
        Self(limbs)
    }

    /// 2^exponent modulo `self`.
    pub const fn reduce_power_of_two(&self, mut exponent: usize) -> Self {
        let mut power = [0; N];
        power[0] = 1;
        while exponent > 0 {
            let (mut doubled, mut reduced) = ([0; N], [0; N]);
            let (mut carry, mut borrow, mut i) = (0, 0, 0);
            while i < N {
                (doubled[i], carry) = (power[i] << 1 | carry, power[i] >> 63);
                borrow = (borrow >> 64) + doubled[i] as i128 - self.0[i] as i128;
                reduced[i] = borrow as u64;
                i += 1;
            }
            power = if borrow < 0 && carry == 0 { doubled } else { reduced };
            exponent -= 1;
        }
        Self(power)
    }

    /// The product, modulo 2^(64M).
    #[inline(always)]
    pub const fn product<const K: usize, const M: usize>(&self, other: &Limbs<K>) -> Limbs<M> {
        let (mut product, mut i) = ([0; M], 0);
        while i < K {
            let (mut carry, mut j) = (0, 0);
            while j < N && i + j < M {
                carry =
                    (carry >> 64) + product[i + j] as u128 + self.0[j] as u128 * other.0[i] as u128;
                product[i + j] = carry as u64;
                j += 1;
            }
            if i + N < M {
                product[i + N] = (carry >> 64) as u64;
            }
            i += 1;
        }
        Limbs(product)
    }

    /// From 8N big-endian bytes.
    pub fn read(bytes: &[u8]) -> Self {
        let words = bytes.as_chunks().0;
        Self(std::array::from_fn(|i| u64::from_be_bytes(words[N - 1 - i])))
    }

    /// From big-endian bytes. `None` unless they are whole, and less than `modulus`.
    pub fn read_below(bytes: &[u8], modulus: &Self) -> Option<Self> {
        if bytes.len() != 8 * N {
            return None;
        }
        let number = Self::read(bytes);
        number.borrowing_sub(modulus).1.reveal().then_some(number)
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        self.0.iter().rev().for_each(|limb| out.extend_from_slice(&limb.to_be_bytes()));
    }

    pub fn to_biguint(self) -> BigUint {
        self.0.iter().rev().fold(BigUint::ZERO, |number, &limb| (number << 64) + limb)
    }

    /// The limbs from `start` upward, cut or padded with zeros.
    #[inline(always)]
    pub fn slice<const M: usize>(&self, start: usize) -> Limbs<M> {
        Limbs(std::array::from_fn(|i| self.0.get(start + i).copied().unwrap_or(0)))
    }

    #[inline(always)]
    pub fn is_zero(&self) -> Mask {
        Mask::is_zero(self.0.iter().fold(0, |any, limb| any | limb))
    }

    #[inline(always)]
    pub fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self(std::array::from_fn(|i| mask.select(if_true.0[i], if_false.0[i])))
    }

    #[inline(always)]
    pub fn add(&self, other: &Self) -> Self {
        let (mut sum, mut carry) = ([0; N], 0);
        for (i, limb) in sum.iter_mut().enumerate() {
            carry = add_with_carry(carry, self.0[i], other.0[i], limb);
        }
        Self(sum)
    }

    #[inline(always)]
    pub fn sub(&self, other: &Self) -> Self {
        self.difference(other).0
    }

    #[inline(always)]
    pub fn borrowing_sub(&self, other: &Self) -> (Self, Mask) {
        let (difference, borrow) = self.difference(other);
        (difference, Mask::from_bit(borrow.into()))
    }

    #[inline(always)]
    fn difference(&self, other: &Self) -> (Self, u8) {
        let (mut difference, mut borrow) = ([0; N], 0);
        for (i, limb) in difference.iter_mut().enumerate() {
            borrow = sub_with_borrow(borrow, self.0[i], other.0[i], limb);
        }
        (Self(difference), borrow)
    }

    /// The multiple by a constant below 16, by additions.
    #[inline(always)]
    pub fn times(&self, factor: u64) -> Self {
        let step = |sum: Self, bit: u32| match factor >> bit {
            0 => Self::ZERO,
            1 => *self,
            even if even % 2 == 0 => sum.add(&sum),
            _ => sum.add(&sum).add(self),
        };
        step(step(step(step(Self::ZERO, 3), 2), 1), 0)
    }
}

/// -1/odd modulo 2⁶⁴. Each step of Newton's iteration doubles the count of correct bits.
pub const fn minus_inverse(odd: u64) -> u64 {
    let mut inverse: u64 = 1;
    while inverse.wrapping_mul(odd) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(inverse.wrapping_mul(odd)));
    }
    inverse.wrapping_neg()
}

/// A prime field in Montgomery form with R = 2^(64·`WORDS`), which the lanes can convert.
pub trait WordField: Sized {
    const WORDS: usize;
    /// p, with zeros above its words.
    const MODULUS: Limbs<6>;
    /// -u².
    const MINUS_BETA: u64;
    /// ξ - u.
    const XI_0: u64;

    fn words(&self) -> &[u64];
    fn from_words(below_2p: &Limbs<6>) -> Self;
}

/// One link of a carry chain. On x86-64 only the intrinsics reliably become ADC and SBB.
macro_rules! chain_link {
    ($name:ident, $intrinsic:ident, $overflowing:ident) => {
        #[inline(always)]
        #[allow(unsafe_code, unused_unsafe)]
        fn $name(carry: u8, a: u64, b: u64, out: &mut u64) -> u8 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: every x86-64 processor has the instruction.
            unsafe {
                std::arch::x86_64::$intrinsic(carry, a, b, out)
            }
            #[cfg(not(target_arch = "x86_64"))]
            {
                let (partial, first) = a.$overflowing(b);
                let (result, second) = partial.$overflowing(carry.into());
                *out = result;
                u8::from(first | second)
            }
        }
    };
}
chain_link!(add_with_carry, _addcarry_u64, overflowing_add);
chain_link!(sub_with_borrow, _subborrow_u64, overflowing_sub);

//! Which instructions this processor has. `PAIRINGD_PORTABLE=1` hides all the optional ones.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

const KNOWN: u8 = 1;
const ADX: u8 = 2;
#[cfg(target_arch = "x86_64")]
const PCLMUL: u8 = 4;
#[cfg(target_arch = "x86_64")]
const VPCLMUL: u8 = 8;
const AVX2: u8 = 16;
const AVX512F: u8 = 32;
const IFMA: u8 = 64;

static FEATURES: AtomicU8 = AtomicU8::new(0);

/// MULX, ADCX and ADOX.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn has_adx() -> bool {
    has(ADX)
}

pub fn has_avx2() -> bool {
    has(AVX2)
}

pub fn has_avx512f() -> bool {
    has(AVX512F)
}

/// AVX-512 IFMA, and AVX-512F.
pub fn has_ifma() -> bool {
    has(IFMA)
}

/// PCLMULQDQ and SSSE3.
#[cfg(target_arch = "x86_64")]
pub fn has_pclmul() -> bool {
    has(PCLMUL)
}

/// VPCLMULQDQ and AVX2.
#[cfg(target_arch = "x86_64")]
pub fn has_vpclmul() -> bool {
    has(VPCLMUL)
}

#[cfg(not(target_arch = "x86_64"))]
fn has(_: u8) -> bool {
    false
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn has(feature: u8) -> bool {
    FEATURES.load(Relaxed) & feature != 0 || detect() & feature != 0
}

#[cfg(target_arch = "x86_64")]
#[cold]
fn detect() -> u8 {
    use std::arch::is_x86_feature_detected as detected;

    let mut features = FEATURES.load(Relaxed);
    if features == 0 {
        features = KNOWN;
        if std::env::var_os("PAIRINGD_PORTABLE").is_none_or(|value| value != "1") {
            features |= ADX * u8::from(detected!("adx") && detected!("bmi2"));
            features |= AVX2 * u8::from(detected!("avx2"));
            features |= AVX512F * u8::from(detected!("avx512f"));
            features |= IFMA * u8::from(detected!("avx512f") && detected!("avx512ifma"));
            features |= PCLMUL * u8::from(detected!("pclmulqdq") && detected!("ssse3"));
            features |= VPCLMUL * u8::from(detected!("vpclmulqdq") && detected!("avx2"));
        }
        FEATURES.store(features, Relaxed);
    }
    features
}

/// Selects the ADX kernels without asking CPUID: Valgrind runs them, but does not admit to it.
///
/// # Safety
/// The processor must execute MULX, ADCX and ADOX.
#[allow(unsafe_code)]
pub unsafe fn assume_adx() {
    #[cfg(target_arch = "x86_64")]
    detect();
    FEATURES.fetch_or(KNOWN | ADX, Relaxed);
}

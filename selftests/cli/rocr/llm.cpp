// SPDX-License-Identifier: GPL-2.0
/*
 * Kernels with the kind of names and instructions that those of a language model have.
 * They are compiled and disassembled, but never run.  This is HIP without its headers.
 */
#define __global__	__attribute__((global))
#define __device__	__attribute__((device))
#define __shared__	__attribute__((shared))

enum ggml_type { Q4_K = 12, Q6_K = 14 };

static __device__ unsigned int thread_id()
{
	return __builtin_amdgcn_workitem_id_x();
}

template <int threads> static __device__ float sum_of_threads(float value)
{
	__shared__ float sums[threads];

	sums[thread_id()] = value;
#pragma nounroll
	for (int step = threads / 2; step; step /= 2) {
		__builtin_amdgcn_s_barrier();
		sums[thread_id()] += sums[thread_id() ^ step];
	}
	return sums[0];
}

__device__ __attribute__((noinline)) float silu(float x)
{
	return x / (1 + __builtin_amdgcn_exp2f(-x));
}

template <ggml_type type, int columns>
__global__ void mul_mat_vec_q(const unsigned int *weights, const float *x, float *out, int n)
{
	float sum = 0;

#pragma nounroll
	for (int i = thread_id(); i < n; i += 64)
		sum += x[i] * (weights[i] >> type & 15);
	out[__builtin_amdgcn_workgroup_id_x()] = sum_of_threads<64>(sum);
}

template <int head_size, typename T>
__global__ void flash_attn_vec(const T *q, const T *k, const T *v, float *out, int tokens)
{
	float sum = 0;

#pragma nounroll
	for (int i = thread_id(); i < tokens * head_size; i += head_size)
		sum += v[i] * __builtin_amdgcn_exp2f(sum_of_threads<head_size>(q[thread_id()] * k[i]));
	out[thread_id()] = sum;
}

template <int threads> __global__ void rms_norm_f32(const float *x, float *out)
{
	float value = x[thread_id()];

	out[thread_id()] = silu(value * __builtin_amdgcn_rsqf(sum_of_threads<threads>(value * value)));
}

extern "C" __global__ void soft_max(float *x)
{
	float value = __builtin_amdgcn_exp2f(x[thread_id()]);

	x[thread_id()] = value / sum_of_threads<32>(value);
}

template __global__ void mul_mat_vec_q<Q4_K, 1>(const unsigned int *, const float *, float *, int);
template __global__ void mul_mat_vec_q<Q6_K, 1>(const unsigned int *, const float *, float *, int);
template __global__ void flash_attn_vec<128>(const _Float16 *, const _Float16 *, const _Float16 *,
					     float *, int);
template __global__ void rms_norm_f32<1024>(const float *, float *);

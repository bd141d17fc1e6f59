export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

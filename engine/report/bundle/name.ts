export function isBundleName(path: string): boolean {
  return /\.zip$/i.test(path);
}

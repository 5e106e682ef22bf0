import { Navigate, Outlet, useLocation, useNavigate } from "react-router";
import { token } from "./session";

export function useSignInPath(): string {
  const { pathname, search } = useLocation();
  return `/sign-in?next=${encodeURIComponent(pathname + search)}`;
}

/** A route around the screens that need an account. */
export function SignedIn() {
  const path = useSignInPath();
  return token.get() ? <Outlet /> : <Navigate to={path} replace />;
}

/** Returns a function that does something or, for a guest, leads to the sign-in screen and back. */
export function useIfSignedIn(): (action: () => void) => void {
  const [navigate, path] = [useNavigate(), useSignInPath()];
  return (action) => (token.get() ? action() : void navigate(path));
}

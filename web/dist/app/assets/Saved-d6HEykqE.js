import{t}from"./VisuallyHidden-CyGsfEaS.js";import{H as e,c,gn as n,m as i,o,s,un as a}from"./Switches-BT9BFXAH.js";import{r}from"./ShopCard-CV9Ap5_U.js";var l=a(),u=e(`
  query Saved($after: String) {
    viewer { id savedShops(first: 20, after: $after) { edges { cursor node { ...ShopCard isSaved } } pageInfo { ...More } } }
  }
`);function d(){let e=i(u,{});return l.jsxs(l.Fragment,{children:[l.jsx(o,{children:n(`Saved shops`)}),l.jsx(t,{component:`h2`,children:n(`Shops`)}),l.jsx(c,{screen:e,children:({viewer:t})=>l.jsx(s,{screen:e,of:t?.savedShops,layout:`cards`,empty:n(`Save a shop to find it here.`),children:({node:t})=>t.isSaved&&l.jsx(r,{shop:t},t.id)})})]})}export{d as default};
import{H as e,Q as l,bn as f,c,gn as u,m,o,s,un as a}from"./Switches-BT9BFXAH.js";import{t}from"./VisuallyHidden-CyGsfEaS.js";import{d,i}from"./bits-B-_Uck56.js";import{n,o as p,r,t as h}from"./index-BEYw-6E1.js";var g=a(),_=e(`
  query Deals($filter: VoucherFilter, $after: String) {
    vouchers(filter: $filter, first: 20, after: $after) {
      edges { cursor distanceMeters node { ...Deal } }
      pageInfo { ...More }
    }
  }
`);function v(){let[e,a]=d(),v=e.has(`flash`),y=m(_,{filter:{near:r(),flashOnly:v}});return g.jsxs(g.Fragment,{children:[g.jsxs(i,{children:[g.jsx(o,{children:u(`Deals`)}),g.jsx(l,{component:f,to:`/orders`,variant:`default`,children:u(`My orders`)})]}),g.jsxs(`div`,{className:`chips`,children:[g.jsx(h,{}),g.jsx(n,{isOn:v,onChange:e=>a({flash:e?`yes`:null}),children:u(`Flash sales`)})]}),g.jsx(t,{component:`h2`,children:u(`All deals`)}),g.jsx(c,{screen:y,children:({vouchers:e})=>g.jsx(s,{screen:y,of:e,layout:`cards`,empty:u(`There are no deals just now.`),children:({node:e,distanceMeters:l})=>g.jsx(p,{deal:e,meters:l},e.id)})})]})}export{v as default};
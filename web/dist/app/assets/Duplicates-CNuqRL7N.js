import{$ as e,A as l,H as n,I as r,X as i,bn as a,c,gn as u,m,o,s,tt as d,un as f,x}from"./Switches-BT9BFXAH.js";import{t}from"./bits-B-_Uck56.js";import{t as h}from"./Dialog-47XAb8VK.js";import{t as g}from"./MapView-LG1rSA_-.js";var _=f();n(`
  fragment Twin on Shop {
    id name address phone ratingCount soldCount isClaimed
    type { id name }
    location(datum: $datum) { latitude longitude }
  }
`);var v=n(`
  query Duplicates($datum: Datum, $after: String) {
    duplicateShops(first: 5, after: $after) {
      edges { cursor node { distanceMeters shop { ...Twin } other { ...Twin } } }
      pageInfo { ...More }
    }
  }
`),y=n(`mutation Merge($id: ID!, $into: ID!) { result: mergeShops(id: $id, into: $into) { userErrors { ...Refusal } } }`),b=n(`
  mutation KeepApart($id: ID!, $other: ID!) { result: keepShopsApart(id: $id, other: $other) { userErrors { ...Refusal } } }
`);function p({letter:l,shop:n,other:c}){return _.jsxs(i,{gap:2,align:`stretch`,children:[_.jsxs(e,{component:a,to:`/shops/${n.id}/page`,fw:600,children:[l,` · `,n.name]}),_.jsx(t,{parts:[n.type.name]}),_.jsx(t,{parts:[n.address??`–`,n.phone]}),_.jsx(t,{parts:[u(`{{count}} reviews`,{count:n.ratingCount}),u(`{{sold}} sold`,{sold:x(n.soldCount)}),n.isClaimed&&u(`Has a manager`)]}),_.jsx(d,{mt:6,children:_.jsx(h,{label:u(`Keep {{letter}}`,{letter:l}),submit:u(`Merge`),button:{size:`xs`},isDangerous:!0,warning:u(`The reviews, staff, deals and orders of “{{other}}” go to “{{name}}”, and its page closes. This cannot be undone.`,{name:n.name,other:c.name}),onSubmit:()=>r(y,{id:c.id,into:n.id})})})]})}function S({shop:e,other:l,distanceMeters:n}){let a=(e,{id:l,location:n})=>({...n,key:l,name:e,isLabelled:!0});return _.jsxs(i,{component:`article`,className:`card`,gap:`sm`,children:[_.jsx(g,{height:200,start:{...e.location,zoom:18},markers:[a(`A`,e),a(`B`,l)]}),_.jsxs(`div`,{className:`pairs`,children:[_.jsx(p,{letter:`A`,shop:e,other:l}),_.jsx(p,{letter:`B`,shop:l,other:e})]}),_.jsxs(d,{gap:`sm`,children:[_.jsx(h,{label:u(`They are two shops`),button:{size:`xs`},warning:u(`This pair will not be shown again.`),onSubmit:()=>r(b,{id:e.id,other:l.id})}),_.jsx(t,{parts:[u(`{{meters}} m apart`,{meters:Math.round(n)})]})]})]})}function C(){let e=m(v,{datum:l().mapTiles?.datum});return _.jsxs(_.Fragment,{children:[_.jsx(o,{children:u(`Duplicates`)}),_.jsx(c,{screen:e,children:({duplicateShops:l})=>_.jsx(s,{screen:e,of:l,empty:u(`No two shops look alike.`),children:({node:e})=>_.jsx(S,{...e},e.shop.id+e.other.id)})})]})}export{C as default};